import VaultCore
import VaultEngine
import VaultMigration
import VaultSystem
import VaultText

enum AuditCommand: Command {
    static var name: String { "audit" }
    static var maximumAge: Option {
        Option("max-age", value: "DURATION", "Also report secrets unchanged for this long")
    }
    static var require: Option {
        Option("require", value: "ENVFILE", repeats: true, "Also report references in this file that do not resolve")
    }
    static var only: Option { Option("only", value: "RULE", repeats: true, "Report only this kind of finding") }
    static var options: [Option] { [maximumAge, require, only, .json] }

    static var help: Help {
        Help(
            summary: "Report entries that need attention",
            examples: [
                "vault audit", "vault audit --max-age 365d --json", "vault audit --require .env --only unresolved",
            ],
            details: """
                The rules are unresolved, conflict, expired, exposed (to a removed member), unrevoked (R2 tokens),
                malformed (R2 sets), reused, weak, expiring (within 30 days) and stale. Exits 10 if anything is found,
                and never prints a value. The tag \(Metadata.notSecretTag) exempts an entry from exposed, reused, weak
                and stale. Protected entries are not opened.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let age = try arguments.duration(maximumAge)
        let rules = try arguments.texts(only).map {
            try arguments.choose($0, as: "--only", among: Finding.Rule.allCases.map { ($0.rawValue, $0) })
        }
        let files = try arguments.texts(require).map { (path: $0, content: try envFile($0)) }
        let store = try context.store()
        let progress = ProgressLine("Auditing")
        let audit = try store.audit(maximumAge: age) { progress.update($0) }
        progress.finish()
        let unresolved = try files.flatMap { try store.unresolvedReferences(in: $0.content, named: $0.path) }
        let findings = (unresolved + audit.findings).filter { rules.isEmpty || rules.contains($0.rule) }
        if audit.sealedCount > 0 {
            context.confirmDone("Not opened: \(counted(audit.sealedCount, "protected entry", "protected entries")).")
        }
        if arguments.has(.json) {
            context.write(.array(findings.map(json)))
        } else if findings.isEmpty {
            context.confirmDone("Nothing needs attention.")
        } else {
            context.write(table(findings, context.style).text)
        }
        return findings.isEmpty ? .done : .findings
    }

    private static func envFile(_ path: String) throws -> DotEnv {
        let bytes = try File.reading(path).readAll(limit: Limit.importBytes.maximum)
        // Only the references matter here, and Compose's reading refuses the least.
        do { return try DotEnv(bytes, dialect: .compose) } catch { throw error.failure(in: path) }
    }

    private static func json(_ finding: Finding) -> JSON {
        .object([
            ("name", .string(finding.name)), ("finding", .string(finding.rule.rawValue)),
            ("detail", .string(finding.detail)), ("owner", .optional(finding.owner)), ("local", .bool(finding.isLocal)),
        ])
    }

    private static func table(_ findings: [Finding], _ style: Style) -> Table {
        let owner = findings.contains { !$0.owner.isEmpty } ? "OWNER" : ""
        let rows = findings.map { finding in
            let paint = [.expiring, .stale].contains(finding.rule) ? style.yellow : style.red
            let name = finding.name.printable + (finding.isLocal ? " (local)" : "")
            return [paint(finding.rule.rawValue), name, finding.owner.printable, finding.detail.printable]
        }
        return Table([["FINDING", "NAME", owner, "DETAIL"].map(style.dim)] + rows)
    }
}
