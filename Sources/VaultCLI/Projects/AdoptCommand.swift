import VaultCore
import VaultEngine
import VaultProject
import VaultText

enum AdoptCommand: Command {
    static var name: String { "adopt" }
    static var operands: String { "FILE…" }
    static var plain: Option {
        Option("plain", value: "VARIABLE", repeats: true, "Write this variable into vault.yaml")
    }
    static var folder: Option { Option("folder", value: "FOLDER", "Store the values under ENV/FOLDER/") }
    static var dryRun: Option { Option("dry-run", "List where each variable would go, and write nothing") }
    static var options: [Option] { [plain, .plainSettings, folder, .dialect, dryRun] + InitCommand.options }

    static var help: Help {
        Help(
            summary: "Move a project's .env files into a vault",
            examples: [
                "vault adopt .env", "vault adopt .env prod=.env prod=.env.production --plain DATABASE_URL",
                "vault adopt staging=.env.staging --plain-settings --dry-run",
                "sops decrypt --output-type json .env | vault adopt prod=-",
            ],
            details: """
                Writes a vault.yaml here, so that `vault run -- CMD` gives the variables of the files: .env, or flat
                JSON or YAML. A FILE belongs to the environment dev unless it is given as ENV=FILE, and several of one
                ENV are layered. Where there is a vault.yaml, ENV=FILE adds that environment to it.

                Values are stored under ENV/. Only what cannot be a secret, or what you agree to, goes into vault.yaml.
                Without a vault, a secrets.vault is made as by `vault init`. The files are left alone.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let operands = try arguments.texts()
        let files = operands.map(source)
        var seen = Set<String>()
        let namesEach = zip(operands, files).allSatisfy { $0 != $1.path }
        let named = namesEach ? files.map(\.environment).filter { seen.insert($0).inserted } : []
        let adoption = try Adoption(context.setup, adding: named, entryFolder: entryFolder(arguments))
        let sources = try adoption.read(files, dialect: arguments.dialect())
        var warned = Set<String>()
        for warning in sources.flatMap(\.files.warnings) where warned.insert(warning).inserted { context.warn(warning) }
        var plan = try AdoptionPlan(sources, plain: Set(arguments.texts(plain)), habits: adoption.habits)
        let isAgreed = arguments.has(.plainSettings)
        if isAgreed || (!arguments.has(dryRun) && context.console.terminal != nil), let offer = plan.offer() {
            if isAgreed { context.note("Taken for settings, for vault.yaml: " + offer.names.joined(separator: ", ")) }
            if try isAgreed || context.agreesToPlainSettings(offer.names) { plan = offer.plan }
        }
        for warning in try adoption.rehearse(plan) { context.warn(warning) }
        guard !arguments.has(dryRun) else {
            context.write(table(of: plan).text)
            return .done
        }
        if adoption.needsNewVault {
            try InitCommand.founding(at: adoption.vaultPath, arguments, context).create()
            context.note("Created \(adoption.vaultPath)")
        } else {
            for option in InitCommand.options {
                context.warnIfGiven(option, arguments, hasNoEffect: "where there is a vault already")
            }
        }
        try adoption.carryOut(plan)
        summarize(plan, adoption, context)
        return .done
    }

    private static func source(_ text: String) -> (environment: String, path: String) {
        let parts = text.split(separator: "=", maxSplits: 1).map(String.init)
        guard parts.count == 2, ProjectFile.isEnvironmentName(parts[0]) else {
            return (AdoptionPlan.defaultEnvironment, text)
        }
        return (parts[0], parts[1])
    }

    private static func entryFolder(_ arguments: Arguments) throws -> String? {
        guard let text = try arguments.text(folder) else { return nil }
        let parts = text.split(separator: "/").map(String.init)
        guard !parts.isEmpty, parts.allSatisfy(ProjectFile.isEnvironmentName) else {
            throw arguments.usage("--folder takes letters, digits, _, ., - and /")
        }
        return parts.map { $0 + "/" }.joined()
    }

    private static func table(of plan: AdoptionPlan) -> Table {
        let rows = plan.environments.flatMap { environment in
            environment.placements.map { placement in
                let home = plan.entryName(of: placement, in: environment) ?? ProjectFile.name
                let tag = placement.isStored && placement.sensitivity != .secret ? Metadata.notSecretTag : ""
                return [environment.name, placement.name, home, tag].map(\.printable)
            }
        }
        return Table(rows)
    }

    private static func summarize(_ plan: AdoptionPlan, _ adoption: Adoption, _ context: Context) {
        let vault = adoption.vaultPath
        for environment in plan.environments {
            let all = environment.placements
            let stored = all.count(where: \.isStored)
            context.note(
                "\(environment.name): \(counted(stored, "value")) in \(vault), \(all.count - stored) in vault.yaml")
            let settings = all.filter { $0.isStored && $0.sensitivity != .secret }.map(\.name)
            if !settings.isEmpty {
                context.note("  tagged \(Metadata.notSecretTag): " + settings.joined(separator: ", "))
            }
        }
        let names = plan.environments.map(\.name)
        let isDefault = adoption.isNewProject && (names.count == 1 || names.contains(AdoptionPlan.defaultEnvironment))
        let option = isDefault ? "" : " -e " + names[0]
        context.note(
            "Every variable reads back. Start the app with `vault run\(option) -- CMD`, and commit both files.")
    }
}
