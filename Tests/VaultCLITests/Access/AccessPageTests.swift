import TestSupport
import Testing

/// The examples of docs/access.md, read from the page and run as written, from the first to the last.
@Suite struct AccessPageTests {
    @Test func theWalkthroughIsReal() throws {
        let (ana, ben, cleo) = try (Sandbox(), Sandbox(), Sandbox())
        var blocks = try ana.text(Project.root + "/docs/access.md").split(separator: "```").enumerated()
            .filter { $0.offset % 2 == 1 }.map { String($0.element.drop { $0 != "\n" }) }[...]
        func next(_ box: Sandbox) throws -> Outcome {
            let block = blocks.popFirst()
            return try box.shell(#require(block)).succeed()
        }
        ana.variables["VAULT_KEY"] = nil
        // Stands in for GitHub's client, and keeps each environment's secret beside the working folder.
        try ana.installScript("gh", #"cat > "../$5""#)
        try ana.shell("git init -q --bare -b main ../origin; git init -qb main; git remote add origin ../origin")
            .succeed()
        _ = try next(ana)
        try ana.shell("git push -qu origin main").succeed()
        try ben.shell("git clone -q '\(ana.root)/origin' .").succeed()
        ana.variables["BEN"] = try ben.vault("pubkey").lines[0]
        ana.variables["CLEO"] = try cleo.vault("pubkey").lines[0]
        ben.variables["PIN"] = try next(ana).lines[0]
        _ = try next(ana)
        #expect(try ana.vault("ls", with: ["VAULT_KEY": ana.text("../billing")]).lines == ["prod/payments/api-key"])

        let seen = try next(ben).text
        #expect(seen.contains("staging/db-password") && !seen.contains("prod/"))
        try ana.shell("git pull -q").succeed()
        #expect(try next(ana).text.contains(/deploy +reader\nbilling +reader/))

        try ana.send(to: cleo)
        cleo.variables["VAULT_ID"] = try ana.info().id
        #expect(try next(ana).errors.contains("  staging/db-password"))
        let leaving = try next(ana).errors
        #expect(leaving.contains("  dev/db-password") && !leaving.contains("prod/"))
        #expect(try cleo.get("dev/db-password") == ben.get("dev/db-password"))
        try ana.send(to: cleo)
        #expect(try cleo.vault("ls").status == 4)

        let ops = try Sandbox()
        ana.variables["OPS"] = try ops.vault("pubkey").lines[0]
        try ana.shell("vault init prod.vault --key; echo joined | vault --vault prod.vault add token").succeed()
        try ana.vault("--vault", "prod.vault", "member", "add", "ops", ops.vault("pubkey").text).succeed()
        ops.variables["VAULT_ID"] = try next(ana).lines.last
        try ana.send(to: ops)
        #expect(try ops.get("prod/token") == "joined" && ops.vault("get", "dev/db-password").status == 7)
        #expect(blocks.isEmpty)
    }
}
