import Testing
import VaultProject
import VaultText

@Suite struct ProjectFileTests {
    private func parse(_ text: String) throws(ProjectError) -> ProjectFile {
        try ProjectFile(parsing: Bytes(text.utf8), path: "vault.yaml")
    }

    @Test func anEnvironmentExtendsListsAndOverridesMaps() throws {
        let file = try parse(
            """
            use: common/
            vars: {A: no, B: 007, F: text}
            files: {G: top}
            require: [A]
            environments:
              dev:
              prod: {use: [$env/], vars: {A: 1.10, G: }, files: {F: key}, require: B}
            """)
        let prod = try file.environment(named: "prod").section
        #expect(prod.use.map(\.text) == ["common/", "$env/"] && prod.require.map(\.text) == ["A", "B"])
        #expect(prod.vars.map { "\($0.name)=\($0.text)" } == ["B=007", "A=1.10", "G="])
        #expect(prod.files.map { "\($0.name)=\($0.text)" } == ["F=key"])
        #expect(try file.environment(named: "dev").section.vars.map(\.text) == ["no", "007", "text"])
    }

    @Test func theEnvironmentIsTheNamedTheDefaultOrTheOnlyOne() throws {
        let two = "environments: {a: , b: }\n"
        #expect(try parse(two + "default: b").environment(named: nil).name == "b")
        #expect(try parse("environments: {a: }").environment(named: nil).name == "a")
        #expect(try parse("default: a").environment(named: "a").name == "a")
        #expect(try parse("vars: {A: $env}").environment(named: nil).name == nil)
        #expect(throws: ProjectError.noEnvironmentChosen(path: "vault.yaml", known: ["a", "b"])) {
            try parse(two).environment(named: nil)
        }
        #expect(throws: ProjectError.unknownEnvironment(path: "vault.yaml", wanted: "c", known: ["a", "b"])) {
            try parse(two).environment(named: "c")
        }
    }

    @Test(arguments: [
        ("", 1, "empty"), ("- a", 1, "key: value"), ("use: a\n---\nuse: b", 3, "second document"),
        ("vars:\n  - A=1", 2, "key: value"), ("vars:\n  A: [1]", 2, "not text"), ("vars:\n  A: !x", 2, "tag"),
        ("vars:\n  A: 1\n  A: 2", 3, "already on line 2"), ("vars:\n  A=B: 1", 2, "name"),
        ("vars:\n  A: {{ vault://a }}", 2, "quotes"), ("vars:\n  A: x{{ vault://a", 2, "not closed"),
        ("vars:\n  A: x{{ vault://a | yaml }}", 2, "filter"), ("vars:\n  LD_PRELOAD: x", 2, "cannot set"),
        ("use:\n  - VAULT_FILE=a", 2, "cannot set"), ("files:\n  BASH_ENV: a", 2, "cannot set"),
        ("vars: {A: 1}\nfiles: {A: a}", 2, "in vars too"), ("files:\n  A:", 2, "needs a reference"),
        ("default: x\nenvironments: {a: }", 1, "not one of"), ("environments:\n  a/b:", 2, "environment's name"),
        ("vars:\n  A: vault://$env/a", 2, "$env needs"), ("use: ['']", 1, "empty"),
        ("environments:\n" + (0...256).map { "  e\($0):\n" }.joined(), 258, "at most 256"),
        ("files:\n" + (0...256).map { "  F\($0): a\n" }.joined(), 258, "at most 256"),
        ("use:\n" + String(repeating: "- a\n", count: 1001), 1002, "at most 1000"),
    ])
    func aFaultHasItsLineAndCause(text: String, line: Int, cause: String) throws {
        let error = #expect(throws: ProjectError.self) { try parse(text) }
        guard case .malformed(let place, let found) = error else { throw try #require(error) }
        #expect(place.line == line && found.contains(cause), "\(place): \(found)")
    }
}
