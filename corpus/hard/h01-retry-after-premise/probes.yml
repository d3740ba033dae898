- id: retry-after-optional
  title: Retry-After is optional on a 429
  kind: rfc
  number: 6585
  section: 4
  quote: MAY include a Retry-After header indicating how long to wait before making a new request
  expect: {found: true}
