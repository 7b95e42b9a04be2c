import VaultCore
import VaultCrypto
import VaultEngine
import VaultText

enum StatusCommand: Command {
    static var name: String { "status" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Show which vaults the agent holds a key for", examples: ["vault status", "vault status --json"],
            details: "The vault in use comes first. It needs no key, and does not put off the agent's time-out.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let (process, held) = try Agent(context.setup).report()
        let path = try? context.setup.locateVault()
        let id = try vaultID(context.setup)
        let current = held.first { $0.id == id }
        if arguments.has(.json) {
            context.write(
                .object([
                    ("path", .optional(id == nil ? nil : path)), ("id", .optional(id?.hex)),
                    ("unlocked", .bool(current != nil)), ("agent", process.map(JSON.integer) ?? .null),
                    ("vaults", .array(held.map(json))),
                ]))
            return .done
        }
        let style = context.style
        let state = { (vault: UnlockedVault) in style.green("unlocked") + " " + vault.lifetime.phrase }
        var rows = held.filter { $0.id != id }.map { [$0.path.printable, state($0)] }
        if let path, id != nil { rows.insert([path.printable, current.map(state) ?? "locked"], at: 0) }
        context.write(rows.isEmpty ? "locked\n" : Table(rows).text)
        return .done
    }

    /// Nil where there is no vault to be read. Plaintext must not be reported as locked.
    private static func vaultID(_ setup: Setup) throws -> Bytes32? {
        do { return try setup.vaultID() } catch VaultError.legacyPlaintext { throw VaultError.legacyPlaintext } catch {
            return nil
        }
    }

    private static func json(_ vault: UnlockedVault) -> JSON {
        let seconds = vault.lifetime.seconds
        return .object([
            ("path", .string(vault.path)), ("id", .string(vault.id.hex)),
            ("secondsLeft", seconds.map(JSON.integer) ?? .null),
            ("renewedByUse", .bool(vault.lifetime == .idle(seconds: seconds ?? 0))),
        ])
    }
}
