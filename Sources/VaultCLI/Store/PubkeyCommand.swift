import VaultCore
import VaultCrypto
import VaultEngine

enum PubkeyCommand: Command {
    static var name: String { "pubkey" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Print the public half of the key in use", examples: ["vault pubkey"],
            details: "An owner needs it to make you a member. It is not secret.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let key = try publicKey(context)
        if arguments.has(.json) {
            context.write(.object([("publicKey", .string(key.text)), ("fingerprint", .string(key.fingerprint))]))
        } else {
            context.print(key.text)
        }
        return .done
    }

    /// A key needs no vault, so that someone can ask to join one.
    private static func publicKey(_ context: Context) throws(VaultError) -> PublicKey {
        var credential = try Credential.explicit(in: context.setup)
        if credential == nil { credential = try Credential.defaultKey(in: context.setup) }
        switch credential {
        case .key(let key): return key.pair.publicKey
        case .lockedKey(let key): return key.publicKey
        case .passphrase, nil:
            do { return try context.session().key.publicKey } catch .noVault { throw .locked(.noKey) }
        }
    }
}
