import VaultCore
import VaultEngine
import VaultSystem

enum InitCommand: Command {
    static var name: String { "init" }
    static var operands: String { "[PATH]" }
    static var key: Option { Option("key", "Use the default key file, and make it if needed") }
    static var founder: Option { Option("name", value: "NAME", "Your name as a member (default: $USER)") }
    static var options: [Option] { [key, .kdf, founder] }

    static var help: Help {
        Help(
            summary: "Create a vault",
            examples: ["vault init", "vault init secrets.vault --key"],
            details: """
                The vault is for the key or passphrase in the environment; without one, you are asked for a new
                passphrase. Without PATH it goes to --vault, VAULT_FILE, or ~/.local/share/vault/default.vault.
                A secrets.vault is found from its folder and every folder below. Nothing is ever overwritten.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try context.setup.newVaultPath(arguments.text(0))
        if FileStatus(path: path) != nil {
            do { try VaultFile(path).requireSealed() } catch VaultError.legacyPlaintext {
                throw Failure(.conflict, "\(path) already exists", hint: VaultError.legacyPlaintext.failure.hint)
            } catch {}
            throw VaultError.fileExists(path: path)
        }
        try founding(at: path, arguments, context).create()
        context.note("Created \(path)")
        if try context.setup.locateVault() != path {
            context.note("To use it from here, pass --vault or set VAULT_FILE.")
        }
        return .done
    }

    /// Reads this command's options, which `migrate` shares.
    static func founding(at path: String, _ arguments: Arguments, _ context: Context) throws -> Founding {
        do {
            let founding = try Founding(
                context.setup, path: path, name: arguments.text(founder), cost: arguments.kdfCost() ?? .moderate,
                usesKeyFile: arguments.has(key))
            if !founding.usesPassphrase { context.warnIfGiven(.kdf, arguments, hasNoEffect: "on a vault for a key") }
            return founding
        } catch VaultError.locked(.needsNewPassphrase(let variable)) {
            throw VaultError.locked(.needsNewPassphrase(variable: variable))
                .failure(hint: "Run this on a terminal, set \(variable), or add --key to use a key file.")
        }
    }
}
