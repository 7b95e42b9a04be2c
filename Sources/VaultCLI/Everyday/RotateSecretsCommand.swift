import VaultCore
import VaultEngine
import VaultText

enum RotateSecretsCommand: Command {
    static var name: String { "rotate" }
    static var operands: String { "[SELECTOR…]" }
    static var exposed: Option { Option("exposed", "Take every secret that a removed member could read") }
    static var generate: Option { Option("generate", "Give each a random value, after one confirmation") }
    static var options: [Option] { [exposed, generate, .yes] + SecretRecipe.options }

    static var help: Help {
        Help(
            summary: "Replace secrets, once for each distinct value",
            examples: ["vault rotate --exposed", "vault rotate dev/ --generate"],
            details: """
                Shows each secret with all the entries that hold it, selected or not, and asks whether to generate a
                value, type one, read one from a file or skip. In a URL only the password changes. Each answer is saved at
                once, so --exposed goes on where you stopped.

                It changes the vault alone: a database or a provider must be told the new value. --generate leaves what
                no random word can replace, such as a key file. R2 sets are for `vault r2 rotate`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let selectors = try arguments.selectors()
        guard selectors.isEmpty == arguments.has(exposed) else {
            throw arguments.usage("rotate takes either selectors or --exposed")
        }
        let recipe = try SecretRecipe(arguments)
        let store = try context.store()
        try store.require(.writer)
        let rotation = try SecretRotation(selectors, in: store)
        if rotation.secrets.isEmpty, rotation.obstacles.isEmpty {
            context.note(store.mayRead("") ? "Nothing is exposed." : "Nothing in your folders is exposed.")
            return .done
        }
        if !store.mayRead("") {
            context.warn("entries outside your folders are left out, even if they hold the same value")
        }
        let dialogue = RotationDialogue(rotation, recipe: recipe, context: context)
        if arguments.has(generate) {
            try dialogue.generateAll(arguments)
        } else if !rotation.secrets.isEmpty {
            guard context.console.terminal != nil else {
                throw Failure.usage(
                    "there is no terminal to ask for new values on", hint: "For random ones, add --generate --yes.")
            }
            try dialogue.askForEach()
        }
        for obstacle in SecretRotation.Obstacle.allCases {
            guard let names = rotation.obstacles[obstacle] else { continue }
            context.note(heading(for: obstacle, isExposed: selectors.isEmpty))
            for name in names { context.note("  " + name.text) }
        }
        return .done
    }

    private static func heading(for obstacle: SecretRotation.Obstacle, isExposed: Bool) -> String {
        switch obstacle {
        case .r2Set: "Left for `vault r2 rotate \(isExposed ? "--exposed" : "NAME")`:"
        case .otherSet: "Left for a new key from their store, and `vault set NAME --access-key-id ID`:"
        case .conflict: "Left until `vault resolve` ends their conflict:"
        case .sealed: "Left, since their own passphrase was not given:"
        case .readOnly: "Left for someone who may write them:"
        case .setting: "Left, since they are tagged \(Metadata.notSecretTag):"
        }
    }
}
