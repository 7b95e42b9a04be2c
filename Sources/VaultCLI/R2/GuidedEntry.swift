import VaultCore
import VaultCrypto
import VaultText

/// Asks a person for the fields of a credential set, and catches the usual slips in copying them.
struct GuidedEntry {
    let kind: Kind
    let stored: Content?
    let console: Console

    /// Asks for the fields that come before the secret and that `options` leave open.
    func askForAddress(_ options: inout EntryOptions) throws {
        if kind == .r2, lacks("accountId", options) {
            options["accountId"] = try require("Account id, or the endpoint URL: ")
            if !options.takeEndpointAsAccount(), lacks("endpoint", options) {
                try offer("jurisdiction", "Jurisdiction (eu, fedramp or us; Enter for none): ", &options)
            }
        } else if kind == .s3 {
            try offer("endpoint", "Endpoint URL (Enter for AWS): ", &options)
            try offer("region", "Region (Enter for us-east-1): ", &options)
        }
        try offer("bucketName", "Bucket (Enter for none): ", &options)
        if lacks("accessKeyId", options) { options["accessKeyId"] = try require("Access key id: ") }
    }

    /// Offers to mend what looks wrong about a secret that was just typed.
    func review(_ options: inout EntryOptions) throws {
        guard var secret = options["secretAccessKey"] else { return }
        if let text = String(ifUTF8: secret) { secret = Bytes(text.trimmed.utf8) }
        options["secretAccessKey"] = secret
        guard kind == .r2 else { return }
        if let keyId = options["accessKeyId"], CredentialSet.isHex(keyId, count: 64),
            CredentialSet.isHex(secret, count: 32)
        {
            if try console.confirm("The key id and the secret look swapped. Swap them?", default: true) == true {
                options["accessKeyId"] = secret
                options["secretAccessKey"] = keyId
            }
        } else if CredentialSet.looksLikeAPIToken(secret) {
            if try console.confirm("That looks like an API token. Store its SHA-256, as R2 expects?", default: true)
                == true
            {
                options["secretAccessKey"] = Bytes(Hex.encode(Hash.sha256(secret)).utf8)
            }
        }
    }

    private func lacks(_ field: String, _ options: EntryOptions) -> Bool {
        options[field] == nil && stored?[field] == nil
    }

    private func offer(_ field: String, _ prompt: String, _ options: inout EntryOptions) throws {
        guard lacks(field, options), case let answer = try ask(prompt), !answer.isEmpty else { return }
        options[field] = answer
    }

    private func require(_ prompt: String) throws -> Bytes {
        while true {
            if case let answer = try ask(prompt), !answer.isEmpty { return answer }
        }
    }

    private func ask(_ prompt: String) throws -> Bytes {
        guard let answer = try console.ask(prompt) else {
            throw Failure(.failed, "cancelled", hint: "Nothing was changed.")
        }
        return Bytes(answer.utf8)
    }
}

extension EntryOptions {
    fileprivate subscript(name: String) -> Bytes? {
        get { fields.last { $0.name == name }?.value }
        set { fields = fields.filter { $0.name != name } + (newValue.map { [Field(name, $0)] } ?? []) }
    }

    /// Splits an endpoint URL that was given as the account id. Fields given on their own win.
    @discardableResult
    mutating func takeEndpointAsAccount() -> Bool {
        guard let given = self["accountId"], let url = R2Endpoint(url: String(decoding: given, as: UTF8.self)) else {
            return false
        }
        self["accountId"] = Bytes(url.accountId.utf8)
        for (name, part) in [("jurisdiction", url.jurisdiction), ("bucketName", url.bucketName)] where self[name] == nil
        {
            self[name] = part.map { Bytes($0.utf8) }
        }
        return true
    }
}
