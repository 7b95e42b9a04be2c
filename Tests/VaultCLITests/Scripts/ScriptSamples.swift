import TestSupport
import VaultSystem
import VaultText

enum ScriptSamples {
    static let accountId = String(repeating: "a1", count: 16)
    static let keyId = String(repeating: "b2", count: 16)
    static let secret = String(repeating: "0123456789abcdef", count: 4)
    static let apiToken = "cfut_made-up-token-for-tests"

    static let awkward = [
        "plain", "", " padded ", "it's", "say \"hi\"", "'\"", "$HOME", "$(touch ran)", "`touch ran`", "a\\b", "a\\\\b",
        "ends\\", "\\n", "\\'", "two\nlines", "\nouter\n\n", "cr\r\nlf", "a #b", "#", "a=b", "tab\there", "!*?~{a,b}",
        "пароль 密码 🔑", "e\u{301}", "-n", "it's $5", "${HOME}", "%0A%25", "\u{1b}[0m",
    ]
}

extension Sandbox {
    func addMediaSet() throws {
        try vault(
            "add", "r2/media", "--r2", "--account-id", ScriptSamples.accountId, "--access-key-id", ScriptSamples.keyId,
            "--bucket", "media", "--field", "apiToken=" + ScriptSamples.apiToken, input: ScriptSamples.secret
        ).succeed()
    }

    /// Stores the values as fields of one entry, which takes one write. Returns what the selector `v/` should give.
    func addVariables(_ values: [String]) throws -> [String: Bytes] {
        var (command, expected) = (["vault", "add", "v/v"], [String: Bytes]())
        for (index, value) in values.enumerated() {
            try write("value-\(index)", value)
            command += ["--field-file", "\(index)=value-\(index)"]
            expected["V_\(index)"] = Bytes(value.utf8)
        }
        try run(command).succeed()
        return expected
    }
}

extension Outcome {
    /// What `env -0` printed.
    func environment(startingWith prefix: String = "") throws -> [String: Bytes] {
        var variables: [String: Bytes] = [:]
        for item in try succeed().output.split(separator: 0) where item.starts(with: prefix.utf8) {
            let name = item.prefix { $0 != UInt8(ascii: "=") }
            variables[String(decoding: name, as: UTF8.self)] = Bytes(item.dropFirst(name.count + 1))
        }
        return variables
    }
}
