import VaultProject
import VaultSystem
import VaultText

enum ProjectCheckCommand: Command {
    static var name: String { "check" }
    static var strict: Option { Option("strict", "Exit 10 on a warning too") }
    static var options: [Option] { [.environments("Check only these environments"), strict, .json] }

    static var help: Help {
        Help(
            summary: "Check that every environment of a project can run",
            examples: ["vault check", "vault check --strict", "vault check -e prod --json"],
            details: """
                Resolves each environment of the nearest vault.yaml or, if there is none, of those below this
                folder, and exits 10 with all that is missing. It warns of a variable that only some environments
                have, and of an entry in an environment's folder that no project uses. An environment that needs a
                folder which you cannot read is skipped; the exit is 7 if that leaves none. It prints no value, and
                opens no protected entry.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let folders = try projects(context)
        let check = try ProjectCheck(folders, environments: arguments.text(.environment))
        for refusal in check.skipped {
            let project = folders.count > 1 ? " of " + refusal.place.path : ""
            context.note("Skipped \(refusal.environment ?? "the project")\(project): \(refusal.cause)")
        }
        guard check.checkedCount > 0 else {
            throw Failure(
                .untrusted, "no environment is left that you can read", hint: "`vault member ls` shows your folders.")
        }
        for warning in check.warnings { context.warn(warning) }
        let findings = check.problems + (arguments.has(strict) ? check.doubts : [])
        if !arguments.has(strict) { for line in lines(for: check.doubts) { context.warn(line) } }
        if arguments.has(.json) {
            context.write(.array(findings.map(json)))
        } else {
            for line in lines(for: findings) { context.print(line.printable) }
        }
        if check.doubts.contains(where: { $0.kind == .gap }) {
            context.note("A variable that only some environments need goes under `optional` in vault.yaml.")
        }
        guard findings.isEmpty else { return .findings }
        let projects = folders.count > 1 ? " of \(folders.count) projects" : ""
        let verdict = check.doubts.isEmpty ? "Nothing is missing in" : "Nothing stops `vault run` in"
        context.confirmDone("\(verdict) \(counted(check.checkedCount, "environment"))\(projects).")
        return .done
    }

    private static func projects(_ context: Context) throws -> [ProjectFolder] {
        if let nearest = try ProjectFolder.nearest(context.setup) { return [nearest] }
        let found = ProjectFolder.all(below: try Path.workingFolder(), setup: context.setup).filter { folder in
            guard folder.isOfAnotherProgram else { return true }
            context.note("Skipped \(folder.filePath): it has none of a project's keys")
            return false
        }
        guard !found.isEmpty else {
            throw Failure.usage(
                "there is no vault.yaml in this folder, above it or below it", hint: "`vault adopt .env` makes one.")
        }
        return found
    }

    /// The environments that lack one variable share a line.
    private static func lines(for problems: [ProjectProblem]) -> [String] {
        var lines: [(environments: [String], text: String)] = []
        for problem in problems {
            let text = problem.kind == .unused ? "\(problem.name): \(problem.cause)" : problem.message
            if problem.kind != .gap || lines.last?.text != text { lines.append(([], text)) }
            lines[lines.count - 1].environments += problem.environment.map { [$0] } ?? []
        }
        return lines.map { ($0.environments.isEmpty ? "" : $0.environments.joined(separator: ", ") + ": ") + $0.text }
    }

    private static func json(_ problem: ProjectProblem) -> JSON {
        .object([
            ("environment", .optional(problem.environment)), ("name", .string(problem.name)),
            ("path", .string(problem.place.path)), ("line", .integer(problem.place.line)),
            ("problem", .string(problem.cause)),
        ])
    }
}
