import VaultEngine

enum KeyKeepCommand: Command {
    static var name: String { "key keep" }
    static var operands: String { "keyring|passphrase|age|plain" }
    static var identity: Option { Option("identity", short: "i", value: "FILE", "The age identity to encrypt to") }
    static var options: [Option] { [identity, .kdf] }

    static var help: Help {
        Help(
            summary: "Change how the key file keeps its key",
            examples: [
                "vault key keep keyring", "vault key keep passphrase", "vault key keep age --identity yubikey.txt",
            ],
            details: """
                The key stays the same, so no vault changes. keyring is the macOS Keychain or the Secret Service. age
                reaches a YubiKey, a TPM or the Secure Enclave through its plugins, and needs FILE to stay where it is.
                A new passphrase comes from VAULT_NEW_PASSPHRASE or a prompt. The new form is read back before the old
                one goes. It leaves an SSH key alone.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let (keeping, phrase) = try choice(arguments, context)
        let file = try KeyFile(context.setup)
        if let item = try file.keep(keeping) {
            context.warn("the keyring still has the key, as the item \(item); a copy of this file may need it")
        }
        context.confirmDone("\(file.path) now keeps its key \(phrase).")
        switch keeping {
        case .keyring, .age:
            context.confirmDone("A copy of that file is no backup of the key. Keep a second way into each vault.")
        case .plain, .passphrase: break
        }
        return .done
    }

    private static func choice(_ arguments: Arguments, _ context: Context) throws -> (KeyKeeping, phrase: String) {
        let word = try arguments.text(0) ?? ""
        let identityPath = try arguments.text(identity)
        let choice: (KeyKeeping, String) = try arguments.choose(
            word, as: "`vault key keep`",
            among: [
                ("keyring", (.keyring, "in the keyring")),
                ("passphrase", (.passphrase(try arguments.kdfCost() ?? .moderate), "under a passphrase")),
                ("age", (.age(identity: identityPath ?? ""), "encrypted by age")), ("plain", (.plain, "in the clear")),
            ])
        if word == "age", identityPath == nil { throw arguments.usage("age needs --identity FILE") }
        if word != "age", identityPath != nil { throw arguments.usage("--identity goes with age") }
        if word != "passphrase" { context.warnIfGiven(.kdf, arguments, hasNoEffect: "without a passphrase") }
        return choice
    }
}
