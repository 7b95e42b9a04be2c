import VaultText

extension AdoptionPlan {
    /// The text of `vault.yaml`. What every environment spells alike stands once, at the top.
    package var projectText: Bytes {
        let spellings = environments.map { Set($0.placements.map { [$0.name, $0.text] }) }
        let shared = spellings.dropFirst().reduce(spellings.first ?? []) { $0.intersection($1) }
        func vars(of environment: Environment?, areShared: Bool, indent: String) -> [String] {
            let chosen = (environment?.placements ?? []).filter { shared.contains([$0.name, $0.text]) == areShared }
            let lines = chosen.map { "\(indent)  \(Self.scalar($0.name)): \(Self.scalar($0.text))" }
            return lines.isEmpty ? [] : [indent + "vars:"] + lines
        }
        let names = environments.map(\.name)
        var lines = ["# Commit this file. It holds no secret, only references to them."]
        // With only `prod`, a default would make the next environment's runs use it by accident.
        if names.contains(Self.defaultEnvironment) { lines.append("default: \(Self.defaultEnvironment)") }
        lines += vars(of: environments.first, areShared: true, indent: "")
        lines.append("environments:")
        for environment in environments {
            lines += ["  \(Self.scalar(environment.name)):"] + vars(of: environment, areShared: false, indent: "    ")
        }
        return Bytes((lines.joined(separator: "\n") + "\n").utf8)
    }

    package static var defaultEnvironment: String { "dev" }

    /// Bare where YAML reads it back as it is, else in double quotes.
    private static func scalar(_ text: String) -> String {
        let bytes = text.utf8
        let hasOnlySafeBytes = bytes.allSatisfy { $0.isASCIIAlphanumeric || "_./:@$+=-".utf8.contains($0) }
        let startsSafely = bytes.first.map { $0.isASCIIAlphanumeric || "_/".utf8.contains($0) } == true
        if hasOnlySafeBytes, startsSafely, bytes.last != .colon { return text }
        return "\"" + text.unicodeScalars.map(escaped).joined() + "\""
    }

    private static func escaped(_ scalar: Unicode.Scalar) -> String {
        switch scalar {
        case "\"", "\\": return "\\\(scalar)"
        case "\n": return "\\n"
        case " "..."~": return String(scalar)
        default:
            if scalar.properties.isAlphabetic { return String(scalar) }
            let digits = String(scalar.value, radix: 16)
            return "\\U" + String(repeating: "0", count: 8 - digits.count) + digits
        }
    }
}
