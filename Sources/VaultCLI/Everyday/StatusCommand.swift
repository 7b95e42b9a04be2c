import VaultCore
import VaultCrypto
import VaultEngine
import VaultProject
import VaultText

enum StatusCommand: Command {
    static var name: String { "status" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Show the vault, key, member and project in use",
            examples: ["vault status", "vault status --json"],
            details: """
                Also lists the vaults that the agent holds a key for. It needs no key, asks nothing, runs no key
                command, and does not put off the agent's time-out.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let (process, held) = try Agent(context.setup).report()
        let id = try vaultID(context.setup)
        let path = id == nil ? nil : try? context.setup.locateVault()
        let current = held.first { $0.id == id }
        let key = context.setup.keyStanding()
        let project = try? ProjectFolder.nearest(context.setup)
        let environments = (try? project?.read().environmentNames) ?? []
        if arguments.has(.json) {
            context.write(
                .object([
                    ("path", .optional(path)), ("id", .optional(id?.hex)), ("unlocked", .bool(current != nil)),
                    ("agent", process.map(JSON.integer) ?? .null), ("vaults", .array(held.map(json))),
                    ("key", .optional(key.source)), ("member", .optional(key.member?.name)),
                    ("role", .optional(key.member?.role.name)), ("only", key.member?.access.json ?? .null),
                    ("project", .optional(project?.filePath)), ("environments", .strings(environments)),
                ]))
            return .done
        }
        var rows = [["vault", path ?? "none"], ["key", keyState(key, hasVault: id != nil)]]
        if let member = key.member {
            let folders = member.access.grants.map { "\($0.folder) (\($0.role.name))" }
            rows.append(["member", "\(member.name) (\(member.role.name)), \(member.key.fingerprint)"])
            rows.append(["folders", folders.isEmpty ? "all" : folders.joined(separator: ", ")])
        }
        if let project {
            rows.append([
                "project",
                project.filePath + (environments.isEmpty ? "" : " (\(environments.joined(separator: ", ")))"),
            ])
        }
        rows += held.sorted { $0.id == id && $1.id != id }.map {
            ["agent", "\($0.path)  unlocked \($0.lifetime.phrase)"]
        }
        context.write(Table(rows.map { [context.style.dim($0[0]), $0[1].withoutKeys.printable] }).text)
        return .done
    }

    private static func keyState(_ key: KeyStanding, hasVault: Bool) -> String {
        guard let source = key.source else { return hasVault ? "locked" : "none" }
        if let obstacle = key.obstacle { return "\(source): \(Failure(obstacle).message)" }
        if source == "VAULT_KEY_COMMAND" { return source + ", which was not run" }
        return key.member == nil && hasVault ? source + ", locked" : source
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
