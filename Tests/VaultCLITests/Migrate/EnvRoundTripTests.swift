import TestSupport
import Testing
import VaultCore
import VaultEnvironment
import VaultMigration
import VaultProject
import VaultText

/// All that `vault env` prints imports again exactly.
struct EnvRoundTripTests {
    private static let formats: [EnvironmentFormat] = [.sh, .dotenv, .systemd, .json, .k8s]
    private static let names = [
        "A", "NO", "ACCOUNT_ID", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "NAME", "PASSWORD", "TYPE",
    ]
    private static let pieces: [Bytes] =
        [
            "a", "n", "r", "7", " ", "\t", "\n", "\r", "\r\n", "'", "\"", "\\", "`", "```", "$", "{", "}", "#", "=",
            ",", ";",
            ": ", "[x]", " B=", "é", "\u{a0}", "\u{feff}", "\u{1a}", "\u{202e}", "“", "name,password\n", "export ",
        ].map { Bytes($0.utf8) } + [[0xff], [.nul]]

    @Test(arguments: formats)
    func anyValues(format: EnvironmentFormat) throws {
        var random = SeededGenerator(seed: 16)
        var printed = 0
        for _ in 0..<1500 {
            let chosen = Self.names.shuffled(using: &random).prefix(random.number(1..<5))
            let variables = chosen.map { name in
                let value = (0..<random.number(0..<5)).flatMap { _ in random.pick(Self.pieces) }
                return Variable(name, value, origin: name, isSecret: true)
            }
            guard let text = try? format.render(variables + [Variable("OLD", nil, origin: "", isSecret: false)]) else {
                continue
            }
            printed += 1
            var options = Import.Options()
            options.yamlAsJSON = YAMLImport.json
            var importer = Importer(options)
            try importer.read(text, from: nil)
            let entries = try importer.finish().entries
            #expect(entries.map(\.name.text) == variables.map(\.name))
            #expect(entries.map { $0.content["value"] } == variables.map(\.value), "\(text)")
        }
        #expect(printed > 500)
    }

    @Test(arguments: formats)
    func throughTheCommandLine(format: EnvironmentFormat) throws {
        let box = try Sandbox.withVault()
        let refusedByDotEnv = ["\\'", "it's $5", "${HOME}", "'\""]
        let expected = try box.addVariables(
            ScriptSamples.awkward.filter { format != .dotenv || !refusedByDotEnv.contains($0) })
        let text = try box.vault("env", "v/", "--format", format.rawValue).succeed().output
        try box.run(["vault", "import", "-", "--prefix", "again/"], input: text).succeed()
        #expect(try box.vault("run", "again/", "--", "env", "-0").environment(startingWith: "V_") == expected)
    }
}
