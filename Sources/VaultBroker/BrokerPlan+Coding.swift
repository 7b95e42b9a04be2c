import VaultCore
import VaultRemote
import VaultText

/// Lists of byte strings, as `vault` hands them to its other processes through a pipe.
package enum Records {
    package static func encode(_ records: [[Bytes]]) -> Bytes {
        var output = Bytes()
        for record in records {
            output.append(u32: record.count)
            for item in record {
                output.append(u32: item.count)
                output += item
            }
        }
        return output
    }

    package static func decode(_ bytes: Bytes) -> [[Bytes]]? {
        try? ByteReader.reading(bytes, .size) { reader in
            var records: [[Bytes]] = []
            while !reader.isAtEnd { records.append(try (0..<reader.u32()).map { _ in try reader.copy(reader.u32()) }) }
            return records
        }
    }
}

extension BrokerPlan {
    /// Changes with the records, so that a broker of another release refuses them.
    private static let form = "plan 1"

    package var encoded: Bytes {
        var records = [[Self.form] + rules.map(\.text)]
        records += services.map { ["service", $0.entry, String($0.port), $0.standIn, $0.binding.text, $0.secret] }
        for grant in buckets {
            let content = grant.set.content
            let fields = BucketGrant.fieldNames.map {
                content.field($0)?.isLiteral == true && content.text($0) == "null" ? "" : content.text($0) ?? ""
            }
            let terms = [grant.standInID, grant.standInSecret, grant.limits.scope.rawValue, grant.expiry?.iso ?? ""]
            records.append(
                [content.kind.name, grant.entry, String(grant.port)] + terms + fields + grant.limits.prefixes)
        }
        return Records.encode(records.map { $0.map { Bytes($0.utf8) } })
    }

    package init?(decoding bytes: Bytes) {
        guard let records = Records.decode(bytes)?.map({ $0.map { String(decoding: $0, as: UTF8.self) } }),
            let first = records.first, first.first == Self.form
        else { return nil }
        self.init(rules: first.dropFirst().compactMap(HostRule.init))
        for record in records.dropFirst() {
            if let service = Self.service(in: record) {
                services.append(service)
            } else if let bucket = Self.bucket(in: record) {
                buckets.append(bucket)
            } else {
                return nil
            }
        }
    }

    private static func service(in record: [String]) -> ServiceGrant? {
        guard record.count == 6, record[0] == "service", let port = UInt16(record[2]),
            let binding = try? ServiceBinding(text: record[4])
        else { return nil }
        return ServiceGrant(
            entry: record[1], binding: binding, secret: Bytes(record[5].utf8), standIn: record[3], port: port)
    }

    private static func bucket(in record: [String]) -> BucketGrant? {
        let fields = zip(BucketGrant.fieldNames, record.dropFirst(7)).map { Field($0, Bytes($1.utf8)) }
        guard fields.count == BucketGrant.fieldNames.count,
            let kind = Kind.allCases.first(where: { $0.name == record[0] }), let port = UInt16(record[2]),
            let scope = Grant.Permission(rawValue: record[5]),
            let set = CredentialSet(Content(kind: kind, fields: fields))
        else { return nil }
        return try? BucketGrant(
            entry: record[1], set: set, scope: scope, prefixes: Array(record.dropFirst(7 + fields.count)),
            expiry: Timestamp(iso: record[6]), standInID: record[3], standInSecret: record[4], port: port)
    }
}
