/// What HashiCorp Vault's and OpenBao's `kv get -format=json` prints: an entry for each key of the secret.
enum HashiCorpSecret {
    /// False if the document is something else.
    static func read(_ root: JSONObject, into batch: inout Batch) throws -> Bool {
        guard let outer = root["data"] else { return false }
        // Version 2 of the engine puts the keys one level down, beside their version.
        let isVersioned = outer["data"] != nil && outer["metadata"]?["version"] != nil
        guard isVersioned || (root["lease_duration"] != nil && root.has(anyOf: "request_id", "renewable")) else {
            return false
        }
        guard let data = isVersioned ? outer["data"] : outer, data.shape == .object else {
            throw outer.error(.nothingFound("values: this version of the secret is deleted, or the answer is wrapped"))
        }
        guard isVersioned || data["current_version"] == nil || data["versions"] == nil else {
            throw outer.error(.nothingFound("values: it is a secret's metadata, and `kv get` prints the secret"))
        }
        try FlatJSON.read(data, isGuess: true, into: &batch)
        return true
    }
}
