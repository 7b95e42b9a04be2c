import VaultProject
import VaultText

enum ProjectCheckCommand: Command {
    static var name: String { "check" }
    static var options: [Option] { [.environment, .json] }

    static var help: Help {
        Help(
            summary: "Check that every environment of a project can run",
            examples: ["vault check", "vault check -e prod --json"],
            details: """
                Resolves each environment of the nearest vault.yaml, and exits 10 with all that is missing. One that
                needs a folder which you cannot read is skipped; the exit is 7 if that leaves none. It prints no value,
                and opens no protected entry.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard let folder = try ProjectFolder.nearest(context.setup) else { throw ProjectError.noProject }
        let file = try folder.read()
        let environments =
            try arguments.text(.environment).map { [try file.environment(named: $0)] } ?? file.environments
        var problems: [ProjectProblem] = []
        var checkedCount = 0
        var warned = Set<String>()
        for environment in environments {
            let result = try environment.check(in: folder)
            if let refusal = result.problems.first(where: { $0.kind == .outsideGrants }) {
                context.note("Skipped \(environment.name ?? "the project"): \(refusal.cause)")
                continue
            }
            checkedCount += 1
            problems += result.problems
            for warning in result.warnings where warned.insert(warning).inserted { context.warn(warning) }
        }
        guard checkedCount > 0 else {
            throw Failure(
                .untrusted, "no environment is left that you can read", hint: "`vault member ls` shows your folders.")
        }
        if arguments.has(.json) {
            context.write(.array(problems.map(json)))
        } else {
            for problem in problems {
                context.print(((problem.environment.map { $0 + ": " } ?? "") + problem.message).printable)
            }
        }
        guard problems.isEmpty else { return .findings }
        context.confirmDone("Nothing is missing in \(counted(checkedCount, "environment")).")
        return .done
    }

    private static func json(_ problem: ProjectProblem) -> JSON {
        .object([
            ("environment", .optional(problem.environment)), ("name", .string(problem.name)),
            ("path", .string(problem.place.path)), ("line", .integer(problem.place.line)),
            ("problem", .string(problem.cause)),
        ])
    }
}
