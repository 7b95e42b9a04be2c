import VaultProject

extension ProjectError: Explainable {
    var failure: Failure {
        switch self {
        case .malformed(let place, let cause): Failure(.badInput, "\(place): \(cause)", hint: nil)
        case .unknownKey(let place, let key, let known):
            Failure(.badInput, "\(place): unknown key '\(key)'", hint: Self.hint(for: key, among: known))
        case .noProject:
            .usage(
                "there is no vault.yaml in this folder or above it",
                hint: "If the project lies below, name its folder with -C DIR. Otherwise `vault adopt .env` makes one.")
        case .unknownEnvironment(let path, let wanted, let known):
            Failure(.notFound, "\(path) has no such environment", hint: Self.choices(known, near: wanted))
        case .unknownBase(let place, let base, let known):
            Failure(.badInput, "\(place): there is no environment '\(base)'", hint: Self.choices(known, near: base))
        case .environmentExists(let name, let path):
            Failure(
                .conflict, "\(path) has an environment '\(name)' already",
                hint: "Nothing was changed. `vault import FILE -e \(name)` sets its variables.")
        case .tooManyVariables(let path):
            Failure(
                .badInput, "\(path): a command goes through at most 200,000 variables, in all environments together",
                hint: "Split the project. `vault check -e` and `vault ls -e` take fewer environments at a time.")
        case .wouldBeMalformed(let path, let cause):
            Failure(.badInput, "with this change, \(path) would have a fault: \(cause)", hint: "Nothing was changed.")
        case .cannotEdit(let path):
            Failure(
                .badInput, "\(path) cannot be changed here without touching other lines",
                hint:
                    "Nothing was changed. Write out the anchor, alias or block of text at that variable, and try again."
            )
        case .noEnvironmentChosen(let path, let known):
            .usage("\(path) has no default environment", hint: Self.choices(known) + " Choose with -e or VAULT_ENV.")
        case .noVault(let project):
            Failure(
                .failed, "there is no secrets.vault beside \(project) or above it",
                hint: "Make one with `vault init secrets.vault`. A project never uses your personal vault.")
        case .personalVault:
            Failure(
                .untrusted, "a project never uses your personal vault",
                hint: "Check --vault and VAULT_FILE, and whether secrets.vault is a link.")
        case .vaultLinkLeadsOut(let path):
            Failure(
                .untrusted, "\(path) is a link that leads out of its folder",
                hint: "If you made the link, name the vault with --vault or VAULT_FILE.")
        case .alreadyAdopted(let path):
            Failure(
                .conflict, "\(path) already exists",
                hint: "`vault adopt ENV=FILE` adds an environment, and `vault import FILE -e ENV` changes one.")
        case .noEnvironments(let path):
            Failure(
                .conflict, "\(path) names no environment, so a new one would take the place of what it gives now",
                hint: "Name that one first, with the line `default: dev`.")
        case .doesNotFit(let environment, let variable):
            Failure(
                .conflict, "with the project's other lines, \(variable) of \(environment) would get another value",
                hint: "Nothing was changed. Give the new entries a folder of their own with --folder NAME.")
        case .unreadable(let error):
            Failure(
                .badInput, "\(error.source ?? ""):\(error.line ?? 1): \(error.reason)", hint: error.failure.hint)
        case .nothingToAdopt: Failure(.badInput, "the files set no variable", hint: "Each line is NAME=value.")
        case .entriesDiffer(let names):
            Failure(
                .conflict, "the vault has other values for " + names.map { "'\($0)'" }.joined(separator: ", "),
                hint: "Nothing was changed. Give this project its own entries with --folder NAME, or remove those.")
        case .noSuchVariable:
            Failure(.notFound, "--plain names a variable that no file sets", hint: "--dry-run lists the variables.")
        case .cannotBePlain(let name, let reason):
            Failure(
                .badInput, "\(name) cannot go into vault.yaml: \(reason)",
                hint: "Leave it out of --plain, or set it after the other variable, with ${NAME} in it.")
        case .readBackDiffers(let environment, let variable):
            Failure(
                .failed, "\(variable) of \(environment) does not read back as the files have it",
                hint: "The entries are stored, but no vault.yaml was kept. See whether a local entry hides this one.")
        }
    }

    private static func hint(for key: String, among known: [String]) -> String {
        let nearest = Suggestion.nearest(to: key, among: known) ?? known.first { $0.prefix(3) == key.prefix(3) }
        return nearest.map { "Did you mean '\($0)'?" } ?? "The keys here are \(known.joined(separator: ", "))."
    }

    private static func choices(_ known: [String], near wanted: String) -> String {
        let nearest = Suggestion.nearest(to: wanted, among: known) ?? known.first { wanted.hasPrefix($0) }
        return (nearest.map { "Did you mean '\($0)'? " } ?? "") + choices(known)
    }

    private static func choices(_ known: [String]) -> String {
        known.isEmpty ? "It names none." : "It has \(known.joined(separator: ", "))."
    }
}

extension UnresolvedProject: Explainable {
    /// The problems themselves are listed before it.
    var failure: Failure {
        let kinds = problems.map(\.kind)
        let subject = problems.first?.environment.map { "the environment \($0)" } ?? "the project"
        let message = "\(subject) has \(counted(problems.count, "problem")), listed above"
        if kinds.contains(.outsideGrants) {
            return Failure(.untrusted, message, hint: "`vault member ls` shows your folders. An owner can add to them.")
        }
        if kinds.contains(.missing) {
            return Failure(
                .notFound, message, hint: "Store what is missing with `vault set VARIABLE -e ENV`, or `vault add`.")
        }
        return Failure(kinds.contains(.conflict) ? .conflict : .badInput, message, hint: nil)
    }
}
