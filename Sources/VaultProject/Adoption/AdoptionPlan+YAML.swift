import VaultText

extension AdoptionPlan {
    /// The text of a new `vault.yaml`. What every environment spells alike stands once, at the top.
    package var projectText: Bytes {
        let spellings = environments.map { Set($0.placements.map { [$0.name, $0.text] }) }
        let shared = spellings.dropFirst().reduce(spellings.first ?? []) { $0.intersection($1) }
        func vars(of environment: Environment?, areShared: Bool, indent: String) -> [String] {
            let chosen = (environment?.placements ?? []).filter { shared.contains([$0.name, $0.text]) == areShared }
            let lines = chosen.map { "\(indent)  \(YAMLValue.scalar($0.name)): \(YAMLValue.scalar($0.text ?? ""))" }
            return lines.isEmpty ? [] : [indent + "vars:"] + lines
        }
        let names = environments.map(\.name)
        var lines = ["# Commit this file. It holds no secret, only references to them."]
        // With only `prod`, a default would make the next environment's runs use it by accident.
        if names.contains(Self.defaultEnvironment) { lines.append("default: \(Self.defaultEnvironment)") }
        lines += vars(of: environments.first, areShared: true, indent: "")
        lines.append("environments:")
        for environment in environments {
            lines +=
                ["  \(YAMLValue.scalar(environment.name)):"] + vars(of: environment, areShared: false, indent: "    ")
        }
        return Bytes((lines.joined(separator: "\n") + "\n").utf8)
    }

    package static var defaultEnvironment: String { "dev" }
}
