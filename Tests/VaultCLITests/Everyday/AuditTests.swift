import Foundation
import TestSupport
import Testing

struct AuditTests {
    private struct Found: Decodable {
        let name, finding, detail: String
        let owner: String?
    }

    private let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    private func found(_ options: String...) throws -> [Found] {
        let outcome = try box.run(["vault", "audit", "--json"] + options)
        let found = try JSONDecoder().decode([Found].self, from: Data(outcome.output))
        #expect(outcome.status == (found.isEmpty ? 0 : 10))
        return found
    }

    private func summary(_ found: [Found]) -> [String] { found.map { $0.finding + " " + $0.name } }

    private func addSet(_ name: String, key: String, secret: String) throws {
        let (account, keyId) = (String(repeating: "a", count: 32), String(repeating: key, count: 32))
        try box.vault("add", name, "--r2", "--account-id", account, "--access-key-id", keyId, input: secret).succeed()
    }

    @Test func reportsEachRuleWithOwnersAndNoValues() throws {
        try box.vault("add", "seen", "--generate").succeed()
        try box.addAndRemoveMember()
        try box.shell(
            """
            vault add old --generate --expires 2020-01-01 --owner ops
            vault add soon --generate --expires 29d; vault add later --generate --expires 31d
            vault add one --generate; vault get one | vault add two --local; echo hunter2 | vault add short
            """
        ).succeed()
        try addSet("set", key: "b", secret: "not hex")
        try box.putInConflict("both")
        let all = try found()
        let expected = [
            "conflict both", "expired old", "exposed seen", "malformed set", "reused one", "weak short",
            "expiring soon",
        ]
        #expect(summary(all) == expected)
        #expect(all.compactMap(\.owner) == ["ops"])
        let table = try box.vault("audit")
        #expect(table.status == 10 && table.lines.count == expected.count + 1 && table.text.contains("ops"))
        #expect(try !table.text.contains("hunter2") && !table.text.contains(box.get("one")))
        #expect(try summary(found("--only", "weak")) == ["weak short"])
    }

    @Test func findsNothingInAHealthyVault() throws {
        try addSet("r2/a", key: "b", secret: String(repeating: "d", count: 64))
        try addSet("r2/b", key: "c", secret: String(repeating: "e", count: 64))
        try box.shell(
            """
            for name in x y; do vault add $name --generate --field username=app --field port=5432; done
            vault get x | vault add x --local; echo 3000 | vault add PORT --tag not-secret -; echo true | vault add DEBUG
            echo 1 | vault add removed; vault rm removed
            """
        ).succeed()
        try box.protect("sealed", "1")
        #expect(try summary(found()) == [])
        #expect(try box.vault("audit").succeed().text == "")
    }

    @Test func aNewlyAdoptedProjectHasOneFindingForEachSharedValue() throws {
        let shared = """
            STRIPE_KEY=sk_test_4fJ9qLm2Xw7Rt8Zc1Vb6
            CLEANUP_CRON="0 3 * * *"
            TOKEN_SWEEP="*/15 * * * MON-FRI"
            SUPPORT_CONTACT=help@example.com
            DOCS=https://docs.example.com/guide/start
            FEATURE_FLAGS=search,export,beta
            WELCOME_TEXT="Hello there"

            """
        let environments = ["dev", "staging", "prod"]
        for (name, password) in zip(environments, ["hunter2", "Xk29fjQm38slPw01Zr", "Lq84nvTe57ydBc62Hu"]) {
            try box.write(name + ".env", shared + "DB_PASSWORD=\(password)\n")
        }
        try box.run(["vault", "adopt"] + environments.map { "\($0)=\($0).env" }).succeed()
        let all = try found()
        #expect(summary(all) == ["reused dev/STRIPE_KEY", "weak dev/DB_PASSWORD"])
        #expect(all.first?.detail == "value is also in prod/STRIPE_KEY, staging/STRIPE_KEY")
    }

    @Test func ageCountsFromTheLastChangeOfTheSecret() throws {
        try box.vault("add", "a", "--generate").succeed()
        #expect(try summary(found("--max-age", "1d")) == [])
        try box.waitUntil("it is two seconds old") { try !found("--max-age", "2s").isEmpty }
        try box.vault("set", "a", "--note", "only metadata").succeed()
        #expect(try summary(found("--max-age", "2s")) == ["stale a"])
    }

    @Test func requiresEveryReferenceToResolve() throws {
        try box.vault("add", "db", "--generate").succeed()
        try box.protect("sealed", "v")
        try box.write("good.env", "A=vault://db\nB=plain\nC='vault://sealed:value'\n")
        try box.write("bad.env", "A=vault://db:user\n\nB=vault://absent\n")
        try box.write("broken.env", "A='hunter2\n")
        #expect(try summary(found("--require", "good.env")) == [])
        let missing = try found("--require", "good.env", "--require", "bad.env")
        #expect(summary(missing) == ["unresolved db:user", "unresolved absent"])
        #expect(missing.map { $0.detail.prefix(9) } == ["bad.env:1", "bad.env:3"])
        let broken = try box.vault("audit", "--require", "broken.env")
        #expect(broken.status == 8 && !broken.errors.contains("hunter2"))
    }
}
