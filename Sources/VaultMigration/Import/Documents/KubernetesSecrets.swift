import VaultCore
import VaultCrypto
import VaultText

/// Manifests, and what `kubectl get secret` prints. A lone Secret gives an entry for each key. In a list, each Secret
/// is a folder, and so is each namespace if there are several.
enum KubernetesSecrets {
    private static let ownKeys = ["apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData"]

    /// False if the document is no manifest.
    static func read(_ root: JSONObject, into batch: inout Batch) throws -> Bool {
        guard root["apiVersion"] != nil, let kind = root.text("kind") else { return false }
        if try read(root, of: kind, into: &batch) { return true }
        // A kubeconfig has a kind too, and is a file of settings.
        guard root.has(anyOf: "metadata", "items") else { return false }
        throw root.value.error(.nothingFound("Secret, only a Kubernetes \(kind.asLabel)"))
    }

    private static func read(_ root: JSONObject, of kind: String, into batch: inout Batch) throws -> Bool {
        guard kind.hasSuffix("List"), let items = root["items"] else {
            return try read([root.value], isLone: true, into: &batch)
        }
        // The API leaves the kind out of the items of a SecretList.
        let implied = kind == "SecretList" ? "Secret" : nil
        return try read(items.children.lazy.map(\.value), isLone: false, impliedKind: implied, into: &batch)
    }

    /// False if none is a Secret.
    static func read(
        _ manifests: some Sequence<JSONValue>, isLone: Bool, impliedKind: String? = nil, into batch: inout Batch
    ) throws -> Bool {
        var secrets: [JSONValue] = []
        var namespaces = Set<String>()
        var others = batch.warnings
        for manifest in manifests {
            let object = JSONObject(manifest)
            if let tool = Encryptor(ofDocument: object) { throw manifest.error(.encrypted(by: tool)) }
            let kind = object.text("kind") ?? impliedKind
            if kind == "Secret" {
                try checked(line: manifest.line, Limit.entries.check(secrets.count + 1))
                secrets.append(manifest)
                namespaces.insert(namespace(of: object))
            } else {
                others.add(
                    .skipped, line: manifest.line, "skipped a \(kind?.asLabel ?? "document"), which is no Secret")
            }
        }
        guard !secrets.isEmpty else { return false }
        batch.warnings = others
        for secret in secrets.lazy.map(JSONObject.init) {
            var folder = namespaces.count > 1 ? namespace(of: secret) + "/" : ""
            if !isLone {
                guard let name = secret["metadata"]?["name"]?.string else {
                    throw secret.value.error(.missingField("name", item: "the Secret"))
                }
                folder += name.asLabel + "/"
            }
            try read(secret: secret, folder: folder, into: &batch)
        }
        try batch.requireSome("Secret with data")
        return true
    }

    private static func namespace(of manifest: JSONObject) -> String {
        manifest["metadata"]?["namespace"]?.string?.asLabel ?? "default"
    }

    /// As in the API server, `stringData` goes before `data`.
    private static func read(secret: JSONObject, folder: String, into batch: inout Batch) throws {
        for (key, value) in secret.members where !ownKeys.contains(key) {
            batch.warnings.add(.skipped, line: value.line, "skipped a key that a Secret does not have")
        }
        let plain = try members(of: secret["stringData"])
        let overridden = Set(plain.map(\.key))
        let encoded = try members(of: secret["data"]).filter { !overridden.contains($0.key) }
        for (key, value) in encoded {
            guard let bytes = Base64.decode((value.scalar ?? []).filter { !$0.isASCIISpace }) else {
                throw value.error(.expected("base64 under data; plain text goes under stringData"))
            }
            try batch.add(value: bytes, named: folder + key, line: value.line)
        }
        for (key, value) in plain { try batch.add(value: value.scalar ?? [], named: folder + key, line: value.line) }
        if plain.isEmpty, encoded.isEmpty {
            batch.warnings.add(.skipped, line: secret.value.line, "skipped a Secret that holds nothing")
        }
    }

    private static func members(of data: JSONValue?) throws -> [(key: String, value: JSONValue)] {
        guard let data, data.shape != .null else { return [] }
        let members = JSONObject(data).members
        guard data.shape == .object, !members.contains(where: { [.object, .array].contains($0.value.shape) }) else {
            throw data.error(.expected("names with a value each"))
        }
        return members
    }
}
