import VaultMigration
import VaultProject
import VaultText

extension FuzzTarget {
    /// A `vault.yaml`, and so any YAML.
    static let project = FuzzTarget(name: "project", seeds: projectSeeds) { input in
        guard let file = try attempt({ try ProjectFile(parsing: input, path: "vault.yaml") }) else { return false }
        for environment in try file.environments {
            let names = (environment.section.vars + environment.section.files).map(\.name)
            try require(names.allSatisfy { !$0.utf8.contains(.equalsSign) }, "a name cannot set another variable")
            try require(try file.environment(named: environment.name).name == environment.name, "a name finds it")
        }
        return true
    }

    /// An env file for `adopt`. Every variable whose name starts with `PLAIN` is asked into the project file.
    static let adoption = FuzzTarget(name: "adoption", seeds: adoptionSeeds) { input in
        var files = EnvironmentFiles(dialect: .compose, inherited: [Bytes(text: "HOME=/home")])
        guard try attempt({ try files.read(input, path: ".env") }) != nil else { return false }
        let plain = Set(files.variables.map(\.name).filter { $0.hasPrefix("PLAIN") })
        guard let plan = try attempt({ try AdoptionPlan([("dev", files)], plain: plain) }),
            let file = try attempt({ try ProjectFile(parsing: plan.projectText, path: "vault.yaml") })
        else { return false }
        let vars = try file.environment(named: nil).section.vars
        try require(vars.map(\.name) == files.variables.map(\.name), "every name comes back")
        for (binding, placement) in zip(vars, plan.environments[0].placements) where !plain.contains(binding.name) {
            let isStored = placement.isStored
            let expected = isStored ? Bytes(text: "vault://$env/" + binding.name) : placement.value
            try require(Bytes(text: binding.text) == expected, "a variable is a reference or its own value")
        }
        return true
    }

    private static func projectSeeds() -> [Bytes] {
        [
            "default: dev\nuse: [common/, $env/]\nvars:\n  A: 'x{{ vault://$env/a | url }}'\nenvironments:\n  dev:\n",
            "vars: &all\n  A: |\n    text\nrequire: A\nenvironments: {a: {vars: {<<: *all}, files: {F: \"\\u00e9\"}}}\n",
        ].map(Bytes.init(text:))
    }

    private static func adoptionSeeds() -> [Bytes] {
        [
            "PORT=3000 # note\r\nexport KEY=\"a\\n\\$b\n\\0101\"\nPLAIN_URL=x://${KEY}@h:${PORT:-1}${U:+${PORT}}\n",
            "a.b: 'it\\'s'\nDIR=$HOME/x\nHOME\nDB_HOST=db.internal\n",
        ].map(Bytes.init(text:))
    }
}
