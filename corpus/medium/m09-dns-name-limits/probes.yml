- id: label-limit
  title: Label limit
  kind: rfc
  number: 1035
  section: 2.3.4
  quote: labels 63 octets or less
  expect: {found: true}

- id: name-limit
  title: Name limit
  kind: rfc
  number: 1035
  section: 2.3.4
  quote: names 255 octets or less
  expect: {found: true}

- id: label-length-field
  title: Why a label stops at 63
  kind: rfc
  number: 1035
  section: 3.1
  quote: the remaining six bits of the length field limit the label to 63 octets or less
  expect: {found: true}

- id: wire-format
  title: What the 255 counts
  kind: rfc
  number: 1035
  section: 3.1
  quote: (i.e., label octets and label length octets) is restricted to 255 octets or less
  expect: {found: true}
