import VaultProject

enum ExtendCommand: Command {
    static var name: String { "extend" }
    static var operands: String { "ENV NEW_ENV" }

    static var help: Help {
        Help(
            summary: "Add an environment that starts as another",
            examples: ["vault extend staging preview", "vault set APP_URL https://preview.test -e preview --plain"],
            details: """
                Writes NEW_ENV into vault.yaml, with `extends: ENV`. Nothing is copied: each variable that NEW_ENV
                lacks is ENV's, now and later. To add an environment from an env file, use `vault adopt`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let names = try arguments.texts()
        guard ProjectFile.isEnvironmentName(names[1]) else {
            throw arguments.usage("an environment's name is a letter or a digit, and then those, _, . and -")
        }
        try context.project().addEnvironment(names[1], extending: names[0])
        context.confirmDone("Added \(names[1]), which takes from \(names[0]) each variable that it lacks.")
        return .done
    }
}
