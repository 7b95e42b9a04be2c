import Synchronization
import VaultCore
import VaultRemote
import VaultSystem
import VaultText

enum CheckCommand: Command {
    private typealias Finding = (check: SetCheck, error: RemoteError?)

    private static let concurrentChecks = 16

    static var name: String { "r2 check" }
    static var operands: String { "[SELECTOR…]" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Try credential sets against their buckets",
            examples: ["vault r2 check", "vault r2 check r2/media", "vault r2 check r2/ --json"],
            details: """
                Lists one object of each set's bucket, which proves read access. A SELECTOR is NAME, PREFIX/, or / for
                the entries outside any folder; with none, every r2 and s3 set is tried. If one fails, the report
                goes to standard error and the exit status is 9, or 8 where no request could be made.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let checks = try select(arguments.selectors(), context)
        let progress = Mutex((line: ProgressLine("Checking"), done: 0))
        let errors = Workers.map(checks, width: concurrentChecks) { check in
            defer {
                progress.withLock {
                    $0.done += 1
                    $0.line.update($0.done, of: checks.count)
                }
            }
            return check.run()
        }
        progress.withLock { $0.line.finish() }
        let findings: [Finding] = Array(zip(checks, errors))
        let status = errors.compactMap { $0?.failure.status }.max { $0.rawValue < $1.rawValue } ?? .done
        if arguments.has(.json) {
            let report = JSON.array(findings.map(json))
            if status == .done { context.write(report) } else { try File.standardError.write(report.pretty) }
            return status
        }
        for (check, error) in findings {
            if let error {
                context.console.report(check.explain(error))
            } else if status == .done {
                context.print("\(check.name.text.printable): \(context.style.green("ok"))")
            } else {
                context.note("\(check.name): ok")
            }
        }
        return status
    }

    private static func json(_ finding: Finding) -> JSON {
        .object([
            ("name", .string(finding.check.name.text)), ("ok", .bool(finding.error == nil)),
            ("status", .string(finding.error?.keyword ?? "ok")), ("message", .optional(finding.error?.description)),
            ("hint", .optional(finding.error.flatMap { finding.check.explain($0).hint })),
        ])
    }

    private static func select(_ selectors: [EntrySelector], _ context: Context) throws -> [SetCheck] {
        let store = try context.store()
        let names = try store.setNames(selectors)
        guard !names.isEmpty else { throw nothingToCheck }
        return try names.map { try SetCheck(store.content($0), named: $0, context) }
    }

    private static var nothingToCheck: Failure {
        Failure(.notFound, "there is no r2 or s3 set to check", hint: "Add one with `vault add NAME --r2`.")
    }
}
