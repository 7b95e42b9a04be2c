import TestSupport
import Testing

/// A personal value never passes for the team's, and never lands in the team's vault.
@Suite struct PersonalAndSharedTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.shell("echo team | vault set prod/K; echo mine | vault set prod/K --local").succeed()
        try box.write("template", "{{ vault://prod/K }}")
        try box.write("vault.yaml", "vars:\n  K: 'x {{ vault://prod/K }}'\n")
    }

    @Test(arguments: [
        "get prod/K", "inject template", "run prod/ -- printenv K", "run -- printenv K", "env prod/",
        "env K=prod/K --format fish",
    ])
    func aReadSaysWhatALocalEntryReplaced(line: String) throws {
        let own = try box.shell("vault " + line).succeed()
        #expect(own.text.contains("mine") && own.errors.contains("local 'prod/K' in place of the shared value"))
        let words = line.split(separator: " ").map(String.init)
        let shared = try box.run(["vault", words[0], "--shared"] + words.dropFirst()).succeed()
        #expect(shared.text.contains("team") && shared.errors.isEmpty)
    }

    @Test(arguments: ["dotenv", "docker", "systemd", "json", "k8s", "github"])
    func aDeployMustSayWhichValueItMeans(format: String) throws {
        box.variables["GITHUB_ENV"] = box.path("github.env")
        try box.shell("echo new | vault set only/N --local; touch github.env").succeed()
        let env = { (words: String) in try box.shell("vault env --format \(format) " + words) }
        for selector in ["prod/", "", "only/N"] {
            let refused = try env(selector)
            #expect(refused.status == 6 && refused.text.isEmpty && refused.errors.contains("--shared"))
        }
        #expect(try box.text("github.env").isEmpty)
        #expect(try env("prod/ --local").succeed().text != env("prod/ --shared").succeed().text)
        // A local value that a later selector overrides is not in the output.
        #expect(try box.shell("echo other | vault set other").status == 0 && env("prod/ K=other").status == 0)
    }

    @Test(arguments: ["unlock", "run prod/ -- true", "pubkey"]) func someoneWithoutAKeyIsToldToMakeOne(line: String)
        throws
    {
        let outcome = try box.shell("vault " + line, with: ["VAULT_KEY": nil])
        #expect(
            outcome.status == 4 && outcome.errors.contains("vault keygen") && !outcome.errors.contains("vault unlock"))
    }

    @Test func loginsGoToThePersonalVault() throws {
        let store = """
            printf 'protocol=https\\nhost=example.com\\nusername=me\\npassword=p\\n' | vault helper git store
            echo '{"ServerURL":"reg.test","Username":"me","Secret":"s"}' | vault helper docker store
            """
        let before = try box.read("secrets.vault")
        #expect(try box.shell(store).status == 1)
        try box.shell("vault init\n" + store).succeed()
        #expect(try box.read("secrets.vault") == before)
        #expect(try box.shell("cd; vault ls").lines == ["docker/reg.test", "git/example.com"])
        try box.shell("for _ in 1 2; do echo reg.test | vault helper docker erase; done").succeed()
    }
}
