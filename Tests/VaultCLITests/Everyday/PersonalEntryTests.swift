import TestSupport
import Testing

struct PersonalEntryTests {
    private let box: Sandbox
    private let own: [String: String?] = ["VAULT_PROTECT_PASSPHRASE": "own"]

    init() throws { box = try Sandbox.withVault() }

    @Test func aLocalEntryHidesTheSharedOneAndNeverReachesItsFile() throws {
        try box.put("db", "shared")
        let before = try box.read("secrets.vault")
        try box.vault("add", "db", "--local", input: "mine").succeed()
        try box.vault("add", "extra", "--local", input: "mine too").succeed()
        #expect(try box.read("secrets.vault") == before)
        #expect(try box.get("db") == "mine")
        #expect(try box.vault("ls").lines == ["db", "extra"])
        #expect(try box.shell("vault run db -- printenv DB").text == "mine\n")
        #expect(try !box.vault("export").succeed().text.contains("mine"))
        #expect(try box.vault("get", "db", with: ["HOME": box.root + "/elsewhere"]).text == "shared")
        #expect(try box.vault("add", "db", "--local", input: "again").status == 6)
        #expect(try box.vault("set", "db", input: "changed").succeed().errors.contains("local entry hides"))
        try box.vault("rm", "db", "--local").succeed()
        #expect(try box.get("db") == "changed")
        #expect(try box.vault("ls", "--local").lines == ["extra"])
    }

    @Test func aReaderHasLocalEntriesOfTheirOwn() throws {
        let key = try box.vault("member", "add", "ci", "--new-key").succeed().text
        try box.vault("add", "mine", "--local", input: "reader's", with: ["VAULT_KEY": key]).succeed()
        #expect(try box.vault("get", "mine", with: ["VAULT_KEY": key]).text == "reader's")
        #expect(try box.vault("has", "mine").status == 3)
    }

    @Test func localEntriesOutliveAChangeOfPassphrase() throws {
        let box = try Sandbox.behindPassphrase()
        box.variables["VAULT_PASSPHRASE"] = Sandbox.everydayPassphrase
        try box.vault("add", "mine", "--local", input: "kept").succeed()
        try box.vault("passwd", with: ["VAULT_NEW_PASSPHRASE": "new"]).succeed()
        #expect(try box.vault("get", "mine", with: ["VAULT_PASSPHRASE": "new"]).text == "kept")
    }

    @Test func aProtectedEntryNeedsItsPassphraseAndStaysProtected() throws {
        try box.put("root", "open")
        try box.protect("root", "sealed")
        #expect(try box.vault("get", "root").status == 4)
        #expect(try box.vault("get", "root", with: ["VAULT_PROTECT_PASSPHRASE": "wrong"]).status == 4)
        #expect(try box.vault("get", "root", "--version", "1", with: own).status == 3)
        #expect(try box.vault("set", "root", input: "forced").status == 4)
        try box.vault("set", "root", "--tag", "t").succeed()
        try box.vault("set", "root", input: "changed", with: own).succeed()
        try box.vault("mv", "root", "moved").succeed()
        #expect(try box.vault("get", "moved").status == 4)
        #expect(try box.vault("get", "moved", with: own).text == "changed")
        try box.vault("set", "moved", "--unprotect", with: own).succeed()
        #expect(try box.get("moved") == "changed")
    }

    @Test func aLocalEntryCanBeProtected() throws {
        try box.vault("add", "a", "--local", "--protect", "--kdf", "interactive", input: "v", with: own).succeed()
        #expect(try box.vault("get", "a").status == 4)
        #expect(try box.vault("get", "a", with: own).text == "v")
        #expect(try box.vault("add", "b", "--protect", input: "v").status == 4)
    }

    @Test func aMissingNameSuggestsTheNearest() throws {
        try box.put("github/token", "v")
        for command in [
            ["get", "githbu/token"], ["show", "token"], ["history", "GitHub/Token"], ["otp", "github/tok"],
        ] {
            let outcome = try box.run(["vault"] + command)
            #expect(outcome.status == 3 && outcome.errors.contains("Did you mean 'github/token'?"))
        }
        #expect(try !box.vault("get", "unrelated").errors.contains("Did you mean"))
    }

    @Test func generatesWhatIsAskedFor() throws {
        #expect(try box.vault("generate").output.count == 33)
        #expect(try box.vault("generate").text != box.vault("generate").text)
        #expect(try box.vault("add", "a", "--generate", "--hex", "--length", "7").succeed().text == "")
        #expect(try box.get("a").count == 7 && box.get("a").allSatisfy(\.isHexDigit))
        #expect(try box.vault("generate", "--hex", "--base64").status == 2)
        #expect(try box.vault("generate", "--length", "0").status == 2)
        #expect(try box.vault("generate", "--length", "99999999999").status == 8)
    }

    /// Taking a byte modulo 62 or 66 would put some counts off by over a sixth. Chance moves them by about 1.3%.
    @Test(arguments: [([], 66), (["--no-symbols"], 62), (["--base64"], 64)] as [([String], Int)])
    func generatesWithoutBias(options: [String], size: Int) throws {
        let secret = try box.run(["vault", "generate", "--length", String(size * 6000)] + options).output.dropLast()
        let counts = secret.reduce(into: [UInt8: Int]()) { $0[$1, default: 0] += 1 }
        #expect(counts.count == size && counts.values.allSatisfy { abs($0 - 6000) < 550 })
    }
}
