# The fields of the CRD that `schemas-crd-keywords` installs. Each entry is the field's schema, with
# `rule` for one CEL rule, and the `values` to try. Only the server says which of them are valid.
shapes:
  - &text {type: string, maxLength: 60}
  - &texts {type: array, maxItems: 8, items: *text}
  - &numbers {type: array, maxItems: 8, items: {type: integer}}
  - &set {type: array, maxItems: 8, items: *text, x-kubernetes-list-type: set}
  - &labels {type: object, maxProperties: 8, additionalProperties: *text}
fields:
  range: {type: integer, minimum: 1, maximum: 10, values: [0, 1, 10, 11, -5, null, "3", 2.5]}
  open: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true, values: [0, 0.001, 0.999, 1, -0.5]}
  half: {type: number, minimum: 0.5, values: [0, 0.25, 0.5, 1, -1]}
  step: {type: integer, multipleOf: 5, values: [0, 5, -10, 7]}
  tenth: {type: number, multipleOf: 0.1, values: [0.3, 1, 0.35]}
  small: {type: integer, format: int32, values: [2147483647, 2147483648, -2147483648, -2147483649]}
  length: {type: string, minLength: 2, maxLength: 3, values: ["", a, ab, ééé, 日本語だ, abcd, 12]}
  word: {type: string, enum: [Fast, Slow, ""], values: [Fast, fast, "", Quick]}
  code: {type: integer, enum: [301, 302], values: [301, 303]}
  unanchored: {type: string, pattern: '[0-9]{2}', values: [a12b, a1b2, "٣٣"]}
  anchored: {type: string, pattern: '^[a-z]+$', values: [web, "web\n", Web, é]}
  folded: {type: string, pattern: '^(?i)(abort|warn)?$', values: [WARN, "", warning]}
  letters: {type: string, pattern: '^\p{L}+$', values: [é, "1"]}
  classes: {type: string, pattern: '^[[:alpha:]\d_.-]+\s?\w*$', values: ["a-1 b", "a  b", "a\tb", "a\u00a0b"]}
  quoted: {type: string, pattern: '^\Qa.b\E$', values: [a.b, axb]}
  braces: {type: string, pattern: '^{{[^}]*}}$', values: ["{{ a }}", "{ a }"]}
  percent: {x-kubernetes-int-or-string: true, pattern: '^\d+%$', values: [5, "5%", "5", true]}
  amount:
    x-kubernetes-int-or-string: true
    anyOf: [{type: integer}, {type: string}]
    pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'
    values: [2, 2Gi, 2GB, "1e3", [2]]
  count: {type: array, minItems: 1, maxItems: 2, items: {type: integer, minimum: 0}, values: [[], [1], [1, 2, 3], [1, -1], 1]}
  keys: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: string, minLength: 1}, values: [{}, {a: b}, {a: b, c: d, e: f}, {a: b, c: d, e: null}, {a: ""}, {a: 1}]}
  set: {<<: *set, values: [[a, b], [a, b, a], [a, A], []]}
  ports:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, protocol]
    items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}
    values:
      - [{port: 1}, {port: 2}]
      - [{port: 1}, {port: 1}]
      - [{port: 1}, {port: 1, protocol: TCP}]
      - [{port: 1}, {port: 1, protocol: UDP}]
      - [{protocol: UDP}]
  needs:
    type: object
    required: [a, b, c]
    properties: {a: {type: string}, b: {type: string, default: x}, c: {type: string, nullable: true}}
    values: [{a: x, c: x}, {a: x, c: null}, {c: x}, {a: null, c: x}, {a: x}, {a: x, b: null, c: x}]
  either:
    type: object
    oneOf: [{required: [a]}, {required: [b]}]
    properties: {a: {type: string}, b: {type: string}}
    values: [{a: x}, {b: x}, {}, {a: x, b: x}]
  both: {type: string, allOf: [{minLength: 2}, {pattern: '^a'}], values: [ab, a, bb]}
  alternatives: {type: string, anyOf: [{format: ipv4}, {format: ipv6}], values: [10.0.0.1, "::1", web]}

  byte: {type: string, format: byte, values: [YQ==, YQ, "a b=", YWJj, ""]}
  cidr: {type: string, format: cidr, values: [10.0.0.0/8, 10.0.0.1/8, 010.0.0.0/8, 10.0.0.0/33, 10.0.0.0, "::/0", "::/129"]}
  date: {type: string, format: date, values: ["2024-02-29", "2023-02-29", "2024-1-1", "2024-13-01"]}
  time: {type: string, format: date-time, values: ["2024-01-01T00:00:00Z", "2024-01-01t00:00:00z", "2024-01-01T00:00:00.5+01:00", "2024-01-01T00:00:00", "2024-01-01T24:00:00Z", "2024-01-01"]}
  duration: {type: string, format: duration, values: [90s, 1h30m, 1.5h, 3 days, "0", "5", soon, 1w]}
  email: {type: string, format: email, values: [a@example.com, "A <a@example.com>", a.example.com]}
  host: {type: string, format: hostname, values: [example.com, web, a_b.com, -a.com, "a..b", bücher.de, "a b"]}
  four: {type: string, format: ipv4, values: [10.0.0.1, 010.0.0.1, 10.0.0.256, 10.0.1, "::1", "::ffff:10.0.0.1"]}
  six: {type: string, format: ipv6, values: ["::1", "fe80::1%eth0", 10.0.0.1, "1::2::3"]}
  mac: {type: string, format: mac, values: ["00:00:5e:00:53:01", 0000.5e00.5301, "00:00:5e:00:53"]}
  uri: {type: string, format: uri, values: ["https://example.com/a?b", /a, a/b, "urn:a:b", example.com, ""]}
  uuid: {type: string, format: uuid, values: [123e4567-e89b-12d3-a456-426614174000, 123E4567E89B12D3A456426614174000, "123e4567"]}
  random: {type: string, format: uuid4, values: [123e4567-e89b-42d3-a456-426614174000, 123e4567-e89b-12d3-a456-426614174000]}
  color: {type: string, format: hexcolor, values: ["#f80", ff8800, "#ff88"]}
  unheard: {type: string, format: something-else, values: [anything]}

  celDefault:
    type: object
    properties: {min: {type: integer, default: 2}, max: {type: integer, default: 5}}
    rule: self.min <= self.max
    values: [{}, {min: 6}, {max: 1}, {min: 6, max: 6}, {min: null, max: 3}]
  celInnerDefault:
    type: object
    properties: {tls: {type: object, default: {}, properties: {mode: {<<: *text, default: Terminate}}}, key: *text}
    rule: self.tls.mode != 'Terminate' || has(self.key)
    values: [{}, {key: a}, {tls: {}}, {tls: {mode: Pass}}]
  celNull: {type: object, properties: {a: {<<: *text, nullable: true}, b: *text}, rule: has(self.a) != has(self.b), values: [{a: x}, {a: null, b: x}, {a: x, b: x}, {}, {a: null}, {a: x, b: null}]}
  celAbsent: {type: object, properties: {a: *text}, rule: self.a == 'x', values: [{a: x}, {a: z}, {}]}
  celEscaped:
    type: object
    properties: {namespace: *text, max-age: {type: integer}, a.b: {type: integer}}
    rule: has(self.__namespace__) && self.max__dash__age > self.a__dot__b
    values: [{namespace: a, max-age: 2, a.b: 1}, {namespace: a, max-age: 1, a.b: 1}, {max-age: 2, a.b: 1}]
  celKeyword: {type: object, properties: {namespace: *text}, rule: has(self.namespace), values: [{namespace: a}, {}]}
  celOptional: {type: object, properties: {a: {type: object, properties: {b: {type: integer}}}}, rule: "self.?a.b.orValue(1) > 0", values: [{}, {a: {}}, {a: {b: 0}}, {a: {b: 3}}]}
  celTransition: {<<: *text, rule: self == oldSelf, values: [a]}
  celFirstTime: {<<: *text, x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self == 'new'", optionalOldSelf: true}], values: [new, old]}
  celDouble: {type: number, rule: self / 2.0 > 0.4, values: [1, 0.5, 0.9]}
  celDivision: {type: integer, rule: self / 2 == -1 && self % 2 == -1, values: [-3, -2, 3]}
  celMixed: {x-kubernetes-int-or-string: true, rule: "type(self) == int ? self < 100 : self == '100%'", values: [5, 100, "100%", "5"]}
  celSize: {<<: *text, rule: size(self) == 2, values: [ab, éé, é, abc]}
  celPrefix: {<<: *text, rule: "self.startsWith('/') && !self.contains('//') && !self.endsWith('/.')", values: [/a, a, /a//b, /a/.]}
  celMatch: {<<: *text, rule: 'self.matches(r"^\d+$")', values: ["12", "٣", "12\n", a]}
  celSplit: {<<: *text, rule: "self.split('/').size() == 2 && self.split('/')[0].lowerAscii() == 'a'", values: [A/b, a/b/c, b/a, a/é, ""]}
  celIndex: {<<: *text, rule: "self.indexOf('b') == 1 && self.substring(1, 2) == 'b' && self.charAt(0) != 'x'", values: [ab, éb, xb, b]}
  celTrim: {<<: *text, rule: "self.trim().replace('-', '') == 'ab'", values: [" a-b ", "\u00a0ab", "a b"]}
  celOrder: {<<: *text, rule: "self < 'b'", values: [a, B, b, é]}
  celInt: {<<: *text, rule: int(self) > 5, values: ["6", "5", "+7", "007", six]}
  celAll: {<<: *texts, rule: "self.all(a, self.exists_one(b, a == b))", values: [[], [a, b], [a, a]]}
  celFilter: {<<: *numbers, rule: "self.filter(n, n > 1).map(n, n * 2) == [4, 6]", values: [[1, 2, 3], [2], [3, 2], [2, 4]]}
  celPairs: {<<: *numbers, rule: "self.all(i, n, n > i)", values: [[1, 2], [1, 1]]}
  celSum: {<<: *numbers, rule: "self.isSorted() && self.sum() == 6 && self.max() < 6", values: [[1, 2, 3], [3, 2, 1], [6], [1], []]}
  celListIndex: {<<: *numbers, rule: "self.indexOf(2) == 1", values: [[1, 2], [2], []]}
  celSetEquality: {type: object, properties: {a: *set, b: *set}, rule: self.a == self.b, values: [{a: [p, q], b: [q, p]}, {a: [p], b: [q]}, {a: [p], b: [p, q]}]}
  celSetUnion: {type: object, properties: {a: *set, b: *set}, rule: size(self.a + self.b) == 2, values: [{a: [p, q], b: [q]}, {a: [p], b: [p]}]}
  celSets: {<<: *texts, rule: "sets.contains(['a', 'b'], self) && 'a' in self", values: [[a], [a, c], [b]]}
  celMap: {<<: *labels, rule: "'app' in self && self.all(k, self[k] != '')", values: [{app: a}, {app: ""}, {a: b}, {app: a, b: null}]}
  celDuration: {<<: *text, rule: "duration(self) >= duration('1m')", values: [60s, 59s, 1.5m, 1h1s, 0.5m, "0"]}
  celTypedDuration: {type: string, format: duration, rule: "self > duration('1h')", values: [2h, 30m, 1d]}
  celTime: {type: string, format: date-time, rule: "self < timestamp('2030-01-01T00:00:00Z')", values: ["2029-12-31T23:59:59Z", "2030-01-01T00:30:00+01:00", "2030-01-01T00:00:00Z"]}
  celBytes: {type: string, format: byte, maxLength: 60, rule: size(self) == 1, values: [YQ==, YWI=]}
  celQuantity: {<<: *text, rule: "quantity(self).isLessThan(quantity('1Gi'))", values: [1G, 1024Mi, 500m, "1e9", 2Gi, 0.999Gi, 1023.999Mi, 999999Ti, 9Ei, "1.", 1048575.999Ki, "1073741823.5"]}
  celQuantityOrder: {<<: *text, rule: "quantity(self).compareTo(quantity('1')) == 0", values: [1000m, "1.0", 999m, "0.9999999999", "1e0"]}
  celIsQuantity: {<<: *text, rule: isQuantity(self), values: [1Gi, 1GB]}
  celIsIp: {<<: *text, rule: isIP(self), values: [10.0.0.1, 010.0.0.1, "::1", "::ffff:10.0.0.1", "fe80::1%eth0", web]}
  celNotIp: {<<: *text, rule: "!isIP(self)", values: [10.0.0.1, 010.0.0.1, "::ffff:10.0.0.1", "::ffff:a00:1", "fe80::1%eth0", web]}
  celIsCidr: {<<: *text, rule: isCIDR(self), values: [10.0.0.0/8, 10.0.0.1/8, 10.0.0.0/08, 10.0.0.0, "::/0"]}
  celNotCidr: {<<: *text, rule: "!isCIDR(self)", values: [10.0.0.0/8, 10.0.0.1/8, 10.0.0.0/08, 010.0.0.0/8, "::ffff:10.0.0.0/104", 10.0.0.0/+8]}
  celNetwork: {<<: *text, rule: "cidr('10.0.0.0/8').containsIP(self) && ip(self).family() == 4", values: [10.1.2.3, 11.0.0.1, "::1"]}
  celSubnet: {<<: *text, rule: "cidr('10.0.0.0/8').containsCIDR(self) && cidr(self) == cidr(self).masked()", values: [10.1.0.0/16, 10.1.0.1/16, 10.0.0.0/7]}
  celIsUrl: {<<: *text, rule: isURL(self), values: ["https://example.com", /a, example.com, "https://a b"]}
  celUrl: {<<: *text, rule: "url(self).getScheme() == 'https'", values: ["https://example.com", "http://example.com"]}
  celLabel: {<<: *text, rule: "!format.dns1123Label().validate(self).hasValue()", values: [web-1, 1web, Web, a.b, ""]}
  celSubdomain: {<<: *text, rule: "!format.dns1123Subdomain().validate(self).hasValue()", values: [a.b, a..b, a_b]}
  celQualified: {<<: *text, rule: "!format.qualifiedName().validate(self).hasValue()", values: [example.com/A_b, a/b/c, /a, A]}
  celValue: {<<: *text, rule: "!format.labelValue().validate(self).hasValue()", values: ["", A_b, a b]}
