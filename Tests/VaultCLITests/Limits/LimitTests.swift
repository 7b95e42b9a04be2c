import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultText

/// Each limit at its last allowed size and one past it. The numbers are spelled out, since they are a promise.
struct LimitTests {
    private let sandbox: Sandbox

    init() throws { sandbox = try Sandbox.withVault() }

    @Test(arguments: [String(repeating: "a", count: 512), String(repeating: "é", count: 256)])
    func aNameHolds512Bytes(name: String) throws {
        #expect(try sandbox.capped("echo v | vault add \(name); vault get \(name)").succeed().text == "v")
        try sandbox.expectPast(.nameBytes, "echo v | vault add \(name)a")
        try sandbox.expectPast(.nameBytes, "vault set a --field \(name)a=v")
        try sandbox.expectPast(.nameBytes, "echo '{\"\(name)a\": 1}' | vault import -")
        try sandbox.expectPast(.nameBytes, "echo '{\"\(name)\": 1}' | vault import - --prefix p/")
    }

    @Test func anEntryHas256Fields() throws {
        let fields = "$(seq -f '--field f%g=v' 256)"
        #expect(try sandbox.capped("vault add a \(fields); vault get a f256").succeed().text == "v")
        try sandbox.expectPast(.fields, "vault add b \(fields) --field more=v")
        try sandbox.expectPast(.fields, "vault set a --field more=v")
        let sheet = "(echo name,kind,field,value,encoding; seq -f 'c,secret,f%g,v,' $count) | vault import -"
        try sandbox.expectPast(.fields, "count=257; " + sheet)
        #expect(try sandbox.capped("count=256; \(sheet); vault get c f256").succeed().text == "v")
    }

    @Test func aValueHolds16MiB() throws {
        try sandbox.shell("head -c 16777216 /dev/urandom >full; (cat full; printf x) >over").succeed()
        try sandbox.expectPast(.valueBytes, "vault add a --from-file over")
        try sandbox.expectPast(.valueBytes, "vault add a --field-file key=over")
        try sandbox.expectPast(.valueBytes, "cat over | vault add a")
        try sandbox.capped("cat full | vault add a; vault get a | cmp - full").succeed()
    }

    @Test(arguments: ["yes | vault add a", "vault add a --from-file /dev/zero", "vault add a --field-file k=/dev/zero"])
    func anEndlessValueIsCutOff(script: String) throws { try sandbox.expectPast(.valueBytes, script) }

    @Test func nestingGoes64Deep() throws {
        let nested = { String(repeating: "{\"a\":", count: $0) + "1" + String(repeating: "}", count: $0) }
        try sandbox.write("full.json", nested(64))
        try sandbox.write("over.json", nested(65))
        try sandbox.expectPast(.nesting, "vault import over.json")
        try sandbox.expectPast(.nesting, "yes '[' | head -n 100000 | vault import -")
        try sandbox.expectPast(.nesting, "(echo '<plist>'; yes '<array>' | head -n 100000) | vault import -")
        let name = Array(repeating: "a", count: 64).joined(separator: "/")
        #expect(try sandbox.capped("vault import full.json; vault get \(name)").succeed().text == "1")
    }

    @Test func aFileOver256MiBIsRefusedUnread() throws {
        try sandbox.expectPast(.importBytes, "truncate -s 268435457 over.json; vault import over.json")
    }

    @Test(arguments: ["yes A=1 | vault import -", "vault import /dev/zero"])
    func anEndlessImportIsCutOff(script: String) throws {
        try sandbox.expectPast(.importBytes, script, mebibytes: 1024)
    }

    @Test(arguments: [
        "yes | vault inject", "vault run --env-file /dev/zero -- true", "yes a=b | vault helper git get",
        "yes | vault helper docker store", "vault audit --require /dev/zero",
    ])
    func otherEndlessInputIsCutOff(script: String) throws {
        let outcome = try sandbox.capped(script, mebibytes: 1024)
        #expect(outcome.status == 8, "\(outcome.errors)")
    }

    @Test func anEndlessKeyOrVaultIsRefused() throws {
        #expect(try sandbox.capped("vault ls --key-file /dev/zero").status == 4)
        #expect(try sandbox.capped("unset VAULT_KEY; export VAULT_KEY_COMMAND=yes; vault ls").status == 4)
        #expect(try sandbox.capped("unset VAULT_KEY; export VAULT_PASSPHRASE_FILE=/dev/zero; vault ls").status == 4)
        #expect(try sandbox.capped("vault ls --vault /dev/zero").status == 5)
        #expect(try sandbox.capped("yes | vault merge -").status == 5)
        #expect(try sandbox.capped("cat secrets.vault | vault ls --vault /dev/stdin").status == 0)
        #expect(try sandbox.capped("cat secrets.vault /dev/zero | vault ls --vault /dev/stdin").status == 5)
    }

    @Test func aVaultHas1000Members() throws {
        let (sandbox, owner, now) = (try Sandbox(), KeyPair.random(), Timestamp.now())
        var recipients = try Recipients(founder: "laptop", key: owner, time: now)
        for number in 2...999 {
            let member = Member(name: "ci-\(number)", key: KeyPair.random().publicKey, role: .reader)
            recipients = try recipients.applying(.add(member), signer: owner, time: now)
        }
        var draft = try Draft(base: nil, recipients: recipients, key: owner, time: now)
        try draft.put(Content(value: [0x76]), at: EntryName("a"))
        try sandbox.write("secrets.vault", draft.sealed().file.source.readAll())
        sandbox.variables["VAULT_KEY"] = owner.text()
        let readAsLast = "VAULT_KEY=$(vault member add last --new-key); vault get a"
        #expect(try sandbox.capped(readAsLast).succeed().text == "v")
        try sandbox.expectPast(.members, "vault member add more --new-key")
    }
}
