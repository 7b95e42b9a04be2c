import VaultCore
import VaultEngine
import VaultSystem

enum VerifyCommand: Command {
    static var name: String { "verify" }
    static var salvage: Option { Option("salvage", value: "PATH", "Write the intact entries to a new file") }
    static var options: [Option] { [salvage, .json] }

    static var help: Help {
        Help(
            summary: "Check every byte of the vault",
            examples: ["vault verify", "vault verify --salvage rescued.vault"],
            details: """
                Exits 5 if anything is damaged. A salvaged file has the same id and members, so `vault merge` can bring
                the lost entries back from any older copy. With --salvage the status is 5 only if entries were lost.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let target = try arguments.text(salvage).map(Path.absolute)
        let progress = ProgressLine("Checking page")
        let result = try Verification(context.setup, salvagingTo: target, progress: progress.update)
        progress.finish()
        for range in result.lost {
            switch range {
            case .page(let first, let before, let count):
                let end = before.map { "up to, but not including, '\($0)'" } ?? "to the end"
                context.note("lost: \(counted(count, "entry", "entries")), from '\(first)' \(end)")
            case .section(let folder): context.note("damaged: the section of '\(folder)'")
            }
        }
        let intact = result.intactCount
        if let target { context.note("Saved \(counted(intact, "entry", "entries")) to \(target)") }
        guard result.lost.isEmpty else {
            let isSection = result.lost.contains { if case .section = $0 { true } else { false } }
            var failure = VaultError.damaged(isSection ? .section : .page).failure
            if target != nil {
                failure.hint = "Put the new file in its place, and `vault merge` an older copy for the rest."
            } else if isSection {
                failure.hint =
                    "Restore it from git or a backup. Someone who writes that folder can run `vault verify --salvage NEW`."
            }
            throw failure
        }
        if result.areLocalEntriesDamaged {
            throw Failure(.damaged, "this machine's local entries are damaged", hint: "The shared vault is intact.")
        }
        if arguments.has(.json) {
            context.write(
                .object([
                    ("ok", .bool(true)), ("entries", .integer(intact)), ("pages", .integer(result.pageCount)),
                ]))
        } else if target == nil {
            let extent = result.isWholeVault ? "" : " in your folders"
            context.note("The vault is intact: \(counted(intact, "entry", "entries"))\(extent).")
        }
        return .done
    }
}
