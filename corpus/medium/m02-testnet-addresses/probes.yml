- id: first-server
  title: The first server's address
  kind: special_purpose
  address: 203.0.113.10
  expect: {block: 203.0.113.0/24, name: {like: Documentation*}, rfc: 5737, globally_reachable: false}

- id: second-server
  title: The second server's address
  kind: special_purpose
  address: 198.51.100.7
  expect: {block: 198.51.100.0/24, name: {like: Documentation*}, rfc: 5737, globally_reachable: false}

- id: ping-target
  title: The address that answers
  kind: special_purpose
  address: 8.8.8.8
  expect: {special: false}
