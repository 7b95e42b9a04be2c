import VaultCrypto

/// What `gcloud secrets versions access --format json` prints, with the value in base64.
enum GoogleSecret {
    /// False if the document is something else.
    static func read(_ root: JSONObject, into batch: inout Batch) throws -> Bool {
        guard let path = root.text("name")?.split(separator: "/"), path.first == "projects",
            path.dropLast().last == "versions", let name = path.dropLast(2).last, let data = root["payload"]?["data"]
        else { return false }
        guard let value = data.bytes.flatMap({ Base64.decode($0, .url) ?? Base64.decode($0) }) else {
            throw data.error(.expected("base64 as the payload"))
        }
        try batch.add(value: value, named: String(name), line: data.line)
        return true
    }
}
