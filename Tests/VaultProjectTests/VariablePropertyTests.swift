import TestSupport
import Testing
import VaultCore
import VaultEngine
import VaultProject
import VaultSystem
import VaultText

/// Random edits of random projects, on real files. After each, the project is read anew, the way that `run` does.
@Suite struct VariablePropertyTests {
    private typealias Values = [String: [String: String]]

    private func folder(in box: Sandbox) -> ProjectFolder {
        ProjectFolder(box.work, setup: Setup(variables: Variables(box.variables), interaction: Unattended()))
    }

    private func values(in box: Sandbox) throws -> Values {
        let folder = folder(in: box)
        return try folder.read().environments.reduce(into: [:]) { values, environment in
            var selection = Selection(store: folder.store)
            let problems = try environment.add(to: &selection)
            #expect(problems.map(\.message) == [])
            values[environment.title] = selection.list.variables.reduce(into: [:]) {
                $0[$1.name] = $1.value.map { String(decoding: $0, as: UTF8.self) }
            }
        }
    }

    private func lines(_ text: String) -> [String] { text.split(whereSeparator: \.isNewline).map(String.init) }

    @Test(arguments: 0..<(Variables.process["VAULT_SEEDS"].flatMap { Int($0) } ?? 40))
    func anEditChangesWhatItNamesAndNothingElse(seed: Int) throws {
        let project = RandomProject(seed: seed)
        let box = try Sandbox.withVault()
        try box.write("vault.yaml", project.text)
        try folder(in: box).store().transact { transaction in
            for (name, value) in project.entries {
                try transaction.put(Content(value: Bytes(value.utf8)), at: EntryName(name))
            }
        }
        var random = SeededGenerator(seed: seed + 1_000_000)
        var before = try values(in: box)
        for step in 0..<10 {
            let name = random.pick(RandomProject.names)
            let value = random.pick(["true", "it's \"\(step)\" #1, {x}", "two\nlines \(step)", "value-\(step)"])
            let bytes = Bytes(value.utf8)
            let action = random.pick([VariableChange.Action.set(bytes), .secret(bytes), .setting(bytes), .remove])
            let isRemoval = VariableChange(name, in: nil, action).value == nil
            let named = RandomProject.environments.shuffled(using: &random).prefix(random.pick([1, 1, 2, 4]))
                .filter { !isRemoval || before[$0]?[name] != nil }
            let text = try box.text("vault.yaml")
            let story: Comment = "step \(step): \(isRemoval ? "rm" : "set") \(name) in \(named) of\n\(text)"
            #expect(throws: Never.self, story) {
                try folder(in: box).change(named.map { VariableChange(name, in: $0, action) })
            }

            let after = try values(in: box)
            var expected = before
            for environment in named { expected[environment]?[name] = isRemoval ? nil : value }
            // `preview` may follow `staging` only where the two were alike.
            if !named.contains("preview"), before["preview"]?[name] == before["staging"]?[name],
                after["preview"]?[name] == after["staging"]?[name]
            {
                let inherited = expected["staging"]?[name]
                expected["preview"]?[name] = inherited
            }
            for environment in named + (named.contains("staging") ? ["preview"] : []) where name == "PASSWORD" {
                if after[environment]?["URL"] == "db://\(value)@db" {
                    expected[environment]?["URL"] = "db://\(value)@db"
                }
            }
            #expect(after == expected, story)
            try check(box.text("vault.yaml"), keeps: text, but: name, lineEnd: project.lineEnd, story)
            before = after
        }
    }

    /// Every line that is not about the variable is still there, in its order. So is every comment on a line of its own.
    private func check(_ new: String, keeps old: String, but name: String, lineEnd: String, _ story: Comment) {
        #expect(new.allSatisfy { !$0.isNewline || String($0) == lineEnd }, story)
        let own = [name, name.uppercased(), "vars:", "omit:"]
        var rest = lines(new)[...]
        for line in lines(old) where !own.contains(where: line.contains) && !["two", "lines"].contains(line.trimmed) {
            rest = rest.drop { $0 != line }
            #expect(rest.popFirst() != nil, "\(line) is gone, in \(story)")
        }
    }
}
