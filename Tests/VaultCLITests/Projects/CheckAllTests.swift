import TestSupport
import Testing

@Suite struct CheckAllTests {
    let project: VariableProject
    var box: Sandbox { project.box }

    init() throws {
        project = try VariableProject()
        try box.write("api/vault.yaml", VariableProject.text + "optional: [HOST]\n")
        try box.write("apps/web/vault.yaml", "vars: {KEY: 'vault://$env/web/KEY'}\nenvironments: {dev: , prod: }")
        try box.vault("import", "-", input: #"{"dev/web/KEY": "a", "prod/web/KEY": "b", "other/thing": "c"}"#).succeed()
    }

    @Test func fromTheTopItCoversEveryProjectAndNoOtherFile() throws {
        try box.write("deploy/vault.yaml", "apiVersion: v1\nkind: Service\n")
        try box.write("node_modules/x/vault.yaml", "vars: {A: 'vault://absent'}")
        #expect(try box.vault("check", "--strict").succeed().errors.contains("deploy/vault.yaml"))
        try box.vault("rm", "prod/web/KEY").succeed()
        let found = try box.vault("check")
        #expect(found.status == 10 && found.lines.count == 1 && found.text.contains("apps/web/vault.yaml:1"))
        #expect(try box.vault("check", "-e", "dev,staging").status == 0 && box.vault("check", "-e", "prd").status == 3)
    }

    @Test func typosAndGapsAreWarningsUnlessStrict() throws {
        try box.put("prod/api/STRIPE_KY", "typo")
        try box.put("prod/wep/KEY", "typo")
        try project.run("vault set DEBUG true -e dev --plain").succeed()
        let lenient = try box.vault("check", "--json").succeed()
        #expect(["STRIPE_KY", "wep/KEY", "DEBUG"].allSatisfy(lenient.errors.contains) && lenient.text == "[]\n")
        let strict = try box.vault("check", "--strict")
        #expect(strict.status == 10 && strict.lines.count == 3 && strict.text.hasPrefix("staging, prod, preview: "))
        // One project is not blamed for the entries of another.
        #expect(try box.vault("-C", "apps/web", "check", "--strict").status == 0)
    }

    @Test func aLocalEntryHidesNoGapFromIt() throws {
        try box.shell("vault rm dev/web/KEY; echo mine | vault set dev/web/KEY --local").succeed()
        #expect(try box.vault("check").status == 10)
    }

    @Test func aSealedCopyOfARotatedPasswordIsAFinding() throws {
        try project.run("echo db://app:pw-dev@db | vault set URL -e dev").succeed()
        #expect(try project.run("echo rotated | vault set PASSWORD -e dev").succeed().errors.contains("dev/api/URL"))
        let found = try box.vault("check")
        #expect(found.status == 10 && found.text.contains("URL"))
    }

    @Test func tooManyVariablesAreRefusedAndOneEnvironmentStillWorks() throws {
        let vars = (0..<1000).map { "  V\($0): 1\n" }.joined()
        try box.write("api/vault.yaml", "vars:\n\(vars)environments:\n" + (0..<256).map { "  e\($0):\n" }.joined())
        let refused = try project.run("vault check")
        #expect(refused.status == 8 && refused.errors.contains("200,000"))
        #expect(try project.run("vault check -e e7; vault get V999 -e e255").succeed().text == "1")
    }
}
