import TestSupport

/// A `vault.yaml` in one of the many ways that people write one, and the entries that it needs.
struct RandomProject {
    static let environments = ["dev", "staging", "prod", "preview"]
    static let names = ["ALPHA", "BETA", "GAMMA", "DELTA", "lower_case", "PASSWORD"]

    private(set) var lines: [String] = []
    private(set) var entries: [String: String] = [:]
    let lineEnd: String
    private var random: SeededGenerator
    private let step: String

    /// `preview` extends `staging`, and `URL` is made from `PASSWORD`.
    init(seed: Int) {
        random = SeededGenerator(seed: seed)
        lineEnd = random.pick(["\n", "\n", "\r\n"])
        step = random.pick(["  ", "    "])
        let owners = Self.environments.dropLast()
        lines = ["# ünïcödé 😀"]
        if random.pick([true, false]) {
            lines.append("use: [common/, $env/app/]")
            entries["common/\(random.pick(["ALPHA", "BETA"]))"] = "in common"
            for name in owners { entries["\(name)/app/\(random.pick(["GAMMA", "delta"]))"] = "selected in \(name)" }
        }
        for name in owners { entries["\(name)/app/PASSWORD"] = "password-\(name)" }
        let fixed = ["PASSWORD: \"vault://$env/app/PASSWORD\"", "URL: \"db://{{ vault://$env/app/PASSWORD }}@db\""]
        addVars(fixed, for: Array(owners), indent: "")
        lines += ["", "environments: # all of them"]
        let hasAnchor = random.number(0..<4) == 0
        for name in Self.environments {
            lines += [step + "# about \(name)", step + name + ":"]
            if name == "preview" { lines.append(step + step + "extends: staging") }
            if hasAnchor, name == "dev" {
                lines += [step + step + "vars: &both", step + step + step + "BETA: anchored"]
            } else if hasAnchor, name == "prod" {
                lines.append(step + step + random.pick(["vars: *both", "vars: {<<: *both}"]))
            } else if random.number(0..<3) > 0 {
                addVars([], for: [name], indent: step + step)
            }
        }
    }

    var text: String { lines.map { $0 + lineEnd }.joined() }

    private mutating func addVars(_ fixed: [String], for owners: [String], indent: String) {
        let isFlow = random.number(0..<4) == 0
        var pairs = fixed
        for name in Self.names.prefix(4).shuffled(using: &random).prefix(random.number(0..<4)) {
            let block = "|\(lineEnd)\(indent)\(step)\(step)two\(lineEnd)\(indent)\(step)\(step)lines"
            let own = "'vault://$env/app/\(name)'"
            let value = random.pick([
                "1", "'it''s'", "\"é\"", "", own, own, "'vault://outside/\(name)'", isFlow ? "x" : block,
            ])
            if value == own { for owner in owners { entries["\(owner)/app/\(name)"] = "\(name) of \(owner)" } }
            if value == own { entries = entries.filter { !$0.key.hasSuffix("/" + name.lowercased()) } }
            entries["outside/\(name)"] = "outside"
            pairs.append("\(name): \(value)")
        }
        guard !isFlow else { return lines.append(indent + "vars: {" + pairs.joined(separator: ", ") + "}") }
        lines.append(indent + "vars:")
        for pair in pairs {
            if random.number(0..<3) == 0 { lines.append(indent + step + "# note \(lines.count)") }
            lines.append(indent + step + pair + (pair.contains("|") ? "" : random.pick(["", "  # trailing"])))
        }
    }
}
