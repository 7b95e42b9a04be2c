import VaultCore
import VaultText

/// Turns the keys and values of a credential set, however its source spells them, into an entry.
enum SetFields {
    /// In the order of the legacy app.
    static let known = [
        "id", "accountId", "accessKeyId", "secretAccessKey", "bucketName", "customDomain", "jurisdiction", "endpoint",
        "region", "sessionToken", "apiToken",
    ]

    private static let spellings: [String: String] = {
        let others = [("bucket", "bucketName"), ("endpointurl", "endpoint"), ("securitytoken", "sessionToken")]
        var table = ["id": "id"]
        for (spelling, name) in known.dropFirst().map({ ($0.folded, $0) }) + others {
            for vendor in ["", "aws", "r2", "cloudflare"] { table[vendor + spelling] = name }
        }
        return table
    }()

    /// Our name for `key`, if it is one of a set's own fields.
    static func name(for key: String) -> String? { known.contains(key) ? key : spellings[key.folded] }

    /// Known fields get our spelling and lose the spaces around them. All others stay as they are.
    static func content(of fields: [Field], line: Int, batch: inout Batch) throws -> Content {
        var content = Content(kind: .r2)
        for field in fields {
            // Beside a real `bucketName`, a `bucket` is just another field.
            if let name = name(for: field.name), name == field.name || !fields.contains(where: { $0.name == name }) {
                let value = field.value[...].withoutPadding
                if value.count < field.value.count { batch.warnings.add(.changed, line: line, "trimmed \(name)") }
                try content.add(Field(name, Bytes(value), isLiteral: field.isLiteral), line: line)
            } else {
                let name = batch.fieldName(for: field.name, line: line)
                try content.add(Field(name, field.value, isLiteral: field.isLiteral), line: line)
            }
        }
        if content["accountId"] == nil { splitEndpoint(of: &content) }
        return content
    }

    /// For sources that hold both kinds. An AWS account has an id too, of twelve digits.
    static func kind(of content: Content) -> Kind {
        guard let account = content["accountId"] else { return .s3 }
        return account.count == 12 && account.allSatisfy(\.isASCIIDigit) ? .s3 : .r2
    }

    static func requireKeys(in content: Content, item: @autoclosure () -> String, line: Int) throws {
        for name in content.kind.requiredFields {
            guard let field = content.field(name), !field.isLiteral || field.value.first?.isASCIIDigit == true else {
                throw ImportError(.missingField(name, item: item()), line: line)
            }
        }
        try checked(line: line, CredentialSet(content)?.requireS3Endpoint())
    }

    /// An R2 endpoint is stored as its parts, from which it is derived again.
    private static func splitEndpoint(of content: inout Content) {
        guard let endpoint = content.text("endpoint").flatMap(R2Endpoint.init(url:)) else { return }
        content["endpoint"] = nil
        content["accountId"] = Bytes(endpoint.accountId.utf8)
        content["jurisdiction"] = endpoint.jurisdiction.map { Bytes($0.utf8) } ?? content["jurisdiction"]
        content["bucketName"] = content["bucketName"] ?? endpoint.bucketName.map { Bytes($0.utf8) }
    }
}

extension Batch {
    /// Adds an R2 set from a list that has an order but no names.
    mutating func addUnnamedSet(_ content: Content, position: Int, line: Int) throws {
        var content = content
        content.metadata.position = UInt32(clamping: position)
        let bucket = CredentialSet(content)?.bucketName
        if bucket == nil { warnings.add(.odd, line: line, "set \(position + 1) has no bucketName") }
        try add(content, suggesting: "r2/\(bucket ?? "default")", line: line)
    }
}
