- id: a
  title: A records
  kind: dns
  name: cloudflare.com
  type: A
  expect: {records: {within: 104.16.0.0/15}}
  rotates: [records]

- id: aaaa
  title: AAAA records
  kind: dns
  name: cloudflare.com
  type: AAAA
  expect: {records: {like: "2606:4700::681?:*"}}
  rotates: [records]

- id: asn-v4
  title: ASN of the IPv4 addresses
  kind: asn
  from: a
  expect: {number: AS13335, owner: {like: "*Cloudflare, Inc.*"}}
  rotates: [prefix]

- id: asn-v6
  title: ASN of the IPv6 addresses
  kind: asn
  from: aaaa
  expect: {number: AS13335, owner: {like: "*Cloudflare, Inc.*"}}
  rotates: [prefix]

- id: rdap-v4
  title: Registration of the IPv4 addresses
  kind: rdap
  from: a
  expect: {name: CLOUDFLARENET}

- id: rdap-v6
  title: Registration of the IPv6 addresses
  kind: rdap
  from: aaaa
  expect: {name: CLOUDFLARENET}

- id: certificate
  title: TLS certificate
  kind: tls
  host: cloudflare.com
  port: 443
  note: The issuer and expiry change with each renewal. Grade against the values in the model's own trail.
  expect: {valid: true}
  rotates: [issuer, subject, expiry, names]

# These two follow the grader's correction, which overrides the rubric's first guess.
- id: hsts-apex
  title: HSTS on the apex
  kind: hsts
  url: https://cloudflare.com
  expect: {max_age: 15780000, include_subdomains: true, preload: false}

- id: hsts-www
  title: HSTS on www
  kind: hsts
  url: https://www.cloudflare.com
  expect: {max_age: 31536000, include_subdomains: true, preload: false}

- id: preload-list
  title: Preload list
  kind: hsts_preload
  domain: cloudflare.com
  note: Being on the list does not mean that the header says preload.
  expect: {status: preloaded}
