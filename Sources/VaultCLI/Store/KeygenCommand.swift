import VaultCore
import VaultCrypto
import VaultSystem

enum KeygenCommand: Command {
    static var name: String { "keygen" }
    static var passphrase: Option { Option("passphrase", "Lock the key with a passphrase") }
    static var options: [Option] { [.output, passphrase, .kdf] }

    static var help: Help {
        Help(
            summary: "Make a key",
            examples: ["vault keygen -o ~/.config/vault/key", "vault keygen --passphrase -o backup.key"],
            details: """
                Prints the secret key. With -o it goes to FILE, which is never overwritten, and the public key is
                printed. A passphrase comes from VAULT_NEW_PASSPHRASE, VAULT_PASSPHRASE or a prompt.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let key = KeyPair.random()
        let cost = try arguments.kdfCost() ?? .moderate
        let path = try arguments.text(.output).flatMap { $0 == "-" ? nil : $0 }
        if let path, FileStatus(path: path) != nil {
            throw VaultError.fileExists(path: path).failure(
                hint: "Nothing was overwritten. If that is your key, `vault pubkey` prints its public half.")
        }
        if !arguments.has(passphrase) { context.warnIfGiven(.kdf, arguments, hasNoEffect: "without --passphrase") }
        var text = KeyText.secret(PinnedKey(key))
        if arguments.has(passphrase) {
            let chosen = try context.setup.newPassphrase(
                for: .newKeyFile, variables: ["VAULT_NEW_PASSPHRASE", "VAULT_PASSPHRASE"])
            text = .locked(try LockedKey(key, under: chosen, cost: cost))
        }
        guard let path else {
            try context.write(secret: text.line)
            return .done
        }
        try Path.makeFolders(Path.folder(of: path))
        try text.write(to: path)
        context.print(key.publicKey.text)
        return .done
    }
}
