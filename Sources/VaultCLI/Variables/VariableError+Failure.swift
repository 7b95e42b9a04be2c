import VaultProject

extension VariableError: Explainable {
    var failure: Failure {
        switch self {
        case .unknown(let name, let environment, let known):
            Failure(
                .notFound, "\(environment) has no variable\(Self.shown(name))",
                hint: Self.nearest(to: name, among: known) ?? "`vault ls -e` lists an environment's variables.")
        case .noOverride(let name, let environment, let known):
            Failure(
                .notFound, "you have no personal override\(Self.shown(name)) in \(environment)",
                hint: Self.nearest(to: name, among: known) ?? "`vault ls -e` shows yours as local.")
        case .onlyPersonal(let name):
            Failure(.notFound, "\(name) is only your own, on this machine", hint: "Add --local to remove it.")
        case .leftEmpty:
            Failure(.badInput, "the file was left without a variable", hint: "Nothing was changed.")
        case .changedMeanwhile(let names):
            Failure(.conflict, "\(names.joined(separator: ", ")) changed meanwhile", hint: "Nothing was changed.")
        case .badName(let cause):
            Failure(.badInput, cause, hint: "Nothing was changed. With -e, give a variable such as API_KEY.")
        case .cannotBePlain(let name, let reason):
            Failure(
                .badInput, "\(name) cannot be a setting: \(reason)",
                hint: "Without --plain it is stored as a secret. `vault set -e` with --reference writes a reference.")
        case .notAReference:
            Failure(
                .badInput, "--reference takes vault://NAME, or text with {{ vault://NAME }} in it",
                hint: "Put it in single quotes, so that the shell leaves $env alone.")
        case .entryTaken(let entry, let variable):
            Failure(
                .conflict, "\(variable) would be stored as '\(entry)', which is in use for something else",
                hint:
                    "Nothing was changed. To share that entry, use --reference. Else `vault mv` it, or pick another name."
            )
        case .alsoChanges(let name, let environment, let entry):
            Failure(
                .conflict,
                "this would also change \(name) in \(environment)" + (entry.map { ", which reads '\($0)'" } ?? ""),
                hint: "Nothing was changed. Name that environment too, or give it a value of its own first."
                    + (entry.map { " `vault set \($0)` changes the entry for all." } ?? ""))
        case .wouldNotRun(let problems):
            Failure(
                problems[0].kind == .missing ? .notFound : problems[0].kind == .outsideGrants ? .untrusted : .badInput,
                "\(problems[0].environment ?? "the project") would no longer run: \(problems[0].name): \(problems[0].cause)",
                hint: "Nothing was changed.")
        case .composedDiffers(let name, let environment, let parts):
            Failure(
                .conflict,
                "\(name) is made from \(parts.joined(separator: ", ")), and \(environment) has other values for that",
                hint: "Nothing was changed. Promote those too, or change its line with `vault set -e` and --reference.")
        case .partOfSet(let name, let entry):
            Failure(
                .badInput, "\(name) is part of the credential set '\(entry)'", hint: "`vault cp` copies a set whole.")
        case .valuesDiffer(let names, let environment):
            Failure(
                .conflict, "\(environment) has other values for \(names.joined(separator: ", "))",
                hint: "Nothing was changed. Add --overwrite to replace them, or --skip-existing to keep them.")
        }
    }

    /// What cannot be a variable's name may be a value, as in `NAME=value`.
    private static func shown(_ name: String) -> String {
        ProjectFile.fault(inVariableName: name) == nil ? " '\(name)'" : " of that name"
    }

    private static func nearest(to name: String, among known: [String]) -> String? {
        Suggestion.nearest(to: name, among: known).map { "Did you mean '\($0)'?" }
    }
}
