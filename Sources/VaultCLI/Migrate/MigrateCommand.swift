import VaultCore
import VaultEngine
import VaultMigration
import VaultSystem

enum MigrateCommand: Command {
    static var name: String { "migrate" }
    static var operands: String { "[PATH]" }
    static var options: [Option] { InitCommand.options }

    static var help: Help {
        Help(
            summary: "Seal a legacy plaintext store in place",
            examples: ["vault migrate", "vault migrate credentials.json --key"],
            details: """
                Replaces the R2 Vault app's plaintext, at PATH or the vault's path, with a vault that holds its sets.
                The vault is made as by `vault init`, and is read back and compared before the plaintext goes. To keep
                the file, or to read another format, use `vault import`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try arguments.text(0).map(context.setup.newVaultPath) ?? context.setup.locateVault()
        guard let status = FileStatus(path: path) else { throw VaultError.noVault(path: path) }
        guard status.kind == .regular else { throw arguments.usage("\(path) is not a regular file") }
        guard try !isSealed(path) else {
            context.note("\(path) is already a vault.")
            return .done
        }
        try Founding.requireNeverSealed(path, setup: context.setup)
        let legacy = try read(path)
        for warning in legacy.warnings { context.warn("\(path): \(warning)") }
        try InitCommand.founding(at: path, arguments, context).replacePlaintext(status, with: legacy.entries)
        context.note("Sealed \(counted(legacy.entries.count, "set")) in \(path)")
        context.note("Backups and git history may still hold the plaintext.")
        if try context.setup.locateVault() != path {
            context.note("To use it from here, pass --vault or set VAULT_FILE.")
        }
        return .done
    }

    private static func isSealed(_ path: String) throws -> Bool {
        do { try VaultFile(path).requireSealed() } catch VaultError.legacyPlaintext, VaultError.notAVault {
            return false
        }
        return true
    }

    /// Only the legacy format: the readers of others skip parts of a file, and this one is about to be replaced.
    private static func read(_ path: String) throws -> Import {
        let bytes = try File.reading(path).readAll(within: .importBytes)
        do { return try Import(bytes, format: .legacy) } catch {
            guard (try? Import(bytes)) != nil else { throw error.failure(in: path) }
            throw Failure(
                .badInput, "\(path) holds something other than legacy sets",
                hint: "Make a vault elsewhere with `vault init`, then use `vault import`.")
        }
    }
}
