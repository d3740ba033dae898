- id: local-part
  title: Local part
  kind: rfc
  number: 5321
  section: 4.5.3.1.1
  quote: local-part is 64 octets
  expect: {found: true}

- id: domain
  title: Domain
  kind: rfc
  number: 5321
  section: 4.5.3.1.2
  quote: domain name or number is 255 octets
  expect: {found: true}

- id: path
  title: Path
  kind: rfc
  number: 5321
  section: 4.5.3.1.3
  quote: reverse-path or forward-path is 256 octets
  expect: {found: true}
