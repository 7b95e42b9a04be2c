import TestSupport
import Testing
import VaultMigration
import VaultText

/// Holds the one reading of `.env` to the programs that people's files are written for.
@Suite(.enabled(if: Project.runsInterop)) struct DotEnvInteropTests {
    private struct ComposeConfig: Decodable {
        struct Service: Decodable { let environment: [String: String?] }

        let services: [String: Service]
    }

    private static let pieces = [
        "a", "n", "t", "Word", "7", " ", " ", "\t", "#", " #", "=", ":", "'", "\"", "\\", "\\\\", "\\n", "\\\"", "\\'",
        "$", "$$", "\\$", "$SET", "${SET}", "${EMPTY:-x}", "${UNSET-x}", "${UNSET}", "${SET:+y}", "{", "}", "(", ")",
        "é", "\u{a0}", "C:\\", "/", "\\0101", "-",
    ]

    let box: Sandbox

    init() throws { box = try Sandbox() }

    /// Backticks and `export A=1 B=2` are left out: there we follow node and the shells on purpose.
    private func files(seed: Int) -> [String] {
        var random = SeededGenerator(seed: seed)
        return (0..<400).map { _ in
            let quote = random.pick(["", "", "\"", "\"", "'"])
            let pieces = Self.pieces + (quote.isEmpty ? [] : ["\n", "\r\n"])
            let value = (0..<random.number(0..<5)).map { _ in random.pick(pieces) }.joined()
            let start = random.pick(["A=", "A=", "A=", "A = ", "  A=", "export A="])
            let end = random.pick(["\n", "\n", "\r\n", "", " # note\n", "  \n"])
            return "SET=s\nEMPTY=\n" + start + quote + value + quote + end
        }
    }

    /// Nil if Compose refuses any of the files.
    private func compose(_ indices: [Int]) throws -> [Int: String]? {
        let services = indices.map { "  s\($0): {image: none, env_file: \($0).env}\n" }
        try box.write("compose.yaml", "services:\n" + services.joined())
        let outcome = try box.run(["docker-compose", "config", "--format", "json"])
        guard outcome.status == 0 else { return nil }
        let config = try outcome.json(ComposeConfig.self)
        // Its output is a Compose file again, in which a $ is doubled.
        return indices.reduce(into: [:]) { values, index in
            values[index] = config.services["s\(index)"]?.environment["A"]??.replacing("$$", with: "$")
        }
    }

    @Test(arguments: [1, 2]) func weGiveWhatComposeAndPythonGive(seed: Int) throws {
        let files = files(seed: seed)
        for (index, text) in files.enumerated() { try box.write("\(index).env", text) }
        let program = """
            import dotenv, json
            print(json.dumps([dotenv.dotenv_values(f"{i}.env").get("A") for i in range(\(files.count))]))
            """
        let python = try box.run(["python3", "-c", program]).succeed().json([String?].self)
        func ours(_ index: Int, _ dialect: DotEnv.Dialect?) throws(ImportError) -> String? {
            try DotEnv(Bytes(files[index].utf8), dialect: dialect)["A"].map {
                String(decoding: $0.value, as: UTF8.self)
            }
        }
        let accepted = files.indices.filter { (try? ours($0, .compose)) != nil }
        let composed = try #require(try compose(accepted), "Compose refuses a file that --dialect compose takes")
        // One refusal stops Compose, so these cost a run each.
        for index in files.indices.filter({ !accepted.contains($0) }).prefix(25) {
            #expect(try compose([index]) == nil, "\(files[index].debugDescription)")
        }
        var agreed = 0
        var given = 0
        for index in accepted {
            let text = files[index].debugDescription
            #expect(try ours(index, .compose) == composed[index], "\(text)")
            if composed[index] == python[index] { agreed += 1 }
            do {
                let value = try ours(index, nil)
                if composed[index] == python[index] {
                    given += 1
                    #expect(value == composed[index], "\(text)")
                }
            } catch {
                guard composed[index] == python[index], case let cause = error.cause else { continue }
                if case .inDoubt = cause { continue }
                Issue.record("\(text) is refused, though not in doubt: \(error)")
            }
        }
        #expect(agreed > 200 && given * 10 > agreed * 9)
    }

    @Test(arguments: ["env", "json", "yaml"]) func adoptGivesWhatSopsExecEnvGives(format: String) throws {
        let values = [
            "T_KEY": "-----BEGIN MADE UP-----\nTWFkZVVwT25l\n-----END MADE UP-----", "T_HASH": "plum #47 kettle",
            "T_DOLLAR": "pa$$word${T_HASH}", "T_QUOTES": "\"it's\"", "T_NUMBER": "007", "T_PATH": #"D:\tools"#,
        ]
        let dotenv = values.map { "\($0)=\($1.replacing("\n", with: "\\n"))\n" }.joined()
        let json = JSON.object(values.map { ($0, .string($1)) }).pretty
        try box.write("plain.\(format)", format == "env" ? dotenv : String(decoding: json, as: UTF8.self))
        box.variables["SOPS_AGE_KEY_FILE"] = "age.key"
        box.variables["SOPS_DISABLE_VERSION_CHECK"] = "1"
        try box.shell(
            #"age-keygen -o age.key && sops encrypt --age "$(age-keygen -y age.key)" plain.\#(format) > s.\#(format)"#
        ).succeed()
        let expected = try box.run(["sops", "exec-env", "s.\(format)", "env -0"]).environment(startingWith: "T_")
        #expect(expected == values.mapValues { Bytes($0.utf8) })
        let refusal = try box.vault("adopt", "s.\(format)")
        #expect(refusal.status == 8 && refusal.errors.contains("sops decrypt --output-type json"))
        if format == "env" { #expect(try box.shell("sops decrypt s.env | vault adopt -").status == 8) }
        for type in ["json", "yaml"] {
            try box.shell("rm -f vault.yaml; sops decrypt --output-type \(type) s.\(format) | vault adopt -").succeed()
            #expect(try box.vault("run", "--", "env", "-0").environment(startingWith: "T_") == expected)
        }
    }
}
