import VaultCore
import VaultCrypto
import VaultText

/// What the AWS CLI prints of SSM parameters and of Secrets Manager's secrets: an entry for each, under its name.
enum AWSListing {
    private static let ownKeys = [
        "Parameters", "InvalidParameters", "SecretValues", "SecretList", "Errors", "NextToken",
    ]

    /// False if the document is something else.
    static func read(_ root: JSONObject, into batch: inout Batch) throws -> Bool {
        let holder = root["Parameters"] ?? root["Parameter"] ?? root["SecretValues"] ?? root["SecretList"] ?? root.value
        let isList = holder.shape == .array
        if isList, holder.isEmpty, root.members.allSatisfy({ ownKeys.contains($0.key) }) {
            throw holder.error(.nothingFound("values: AWS found none under those names"))
        }
        guard let first = isList ? holder.children.first(where: { _ in true })?.value : holder,
            isItem(JSONObject(first))
        else { return false }
        // At the top, `Name` and `ARN` may be just two of a program's settings.
        if holder.range == root.value.range, !isList, !root.has(anyOf: "Value", "SecretString", "SecretBinary") {
            return false
        }
        if isList {
            for (_, item) in holder.children { try read(item: JSONObject(item), into: &batch) }
        } else {
            try read(item: JSONObject(holder), into: &batch)
        }
        if let token = root["NextToken"], !token.isEmpty {
            batch.warnings.add(
                .doubtful, line: token.line, "the listing is one page of several; the others are missing")
        }
        for failures in [root["InvalidParameters"], root["Errors"]].compactMap({ $0 }) where !failures.isEmpty {
            batch.warnings.add(.skipped, line: failures.line, "AWS did not give all that was asked for")
        }
        return true
    }

    private static func isItem(_ item: JSONObject) -> Bool {
        guard item["Name"] != nil else { return false }
        return ["String", "SecureString", "StringList"].contains(item.text("Type"))
            || item.text("ARN")?.hasPrefix("arn:") == true
    }

    private static func read(item: JSONObject, into batch: inout Batch) throws {
        let binary = item["SecretBinary"]?.bytes.flatMap { Base64.decode($0) }
        guard let name = item.text("Name"), let value = (item["Value"] ?? item["SecretString"])?.scalar ?? binary else {
            throw item.value.error(.listingWithoutValues)
        }
        if item.text("Type") == "SecureString", Encryptor(ofValue: value) == .kms {
            throw item.value.error(.encrypted(by: .kms))
        }
        try batch.add(value: value, named: String(name.trimmingPrefix("/")), line: item.value.line)
    }
}
