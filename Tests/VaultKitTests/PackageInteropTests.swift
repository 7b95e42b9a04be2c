import TestSupport
import Testing
import VaultSystem

@Suite(.enabled(if: Project.runsInterop)) struct PackageInteropTests {
    @Test func aPackageDependsOnThisOneByGitURL() throws {
        let box = try Sandbox.withVault()
        // A tagged copy of the work tree, since SwiftPM is strictest with a dependency that it takes by version.
        let copying = """
            mkdir -p vault consumer/Sources/consumer
            cp "$ROOT/Tests/Fixtures/consumer/main.swift" consumer/Sources/consumer
            cp -R "$ROOT/Package.swift" "$ROOT/Sources" "$ROOT/Tests" vault
            cd vault; git init -q; git add .; git commit -qm release; git tag 1.0.0
            """
        try box.shell(copying, with: ["ROOT": Project.root]).succeed()
        let manifest = """
            // swift-tools-version: 6.2
            import PackageDescription

            let package = Package(
                name: "consumer",
                platforms: [.macOS(.v15)],
                dependencies: [.package(url: "file://\(box.path("vault"))", from: "1.0.0")],
                targets: [
                    .executableTarget(name: "consumer", dependencies: [.product(name: "VaultKit", package: "vault")])
                ])
            """
        try box.write("consumer/Package.swift", manifest)
        // A toolchain manager finds Swift through the real home.
        let build = ["swift", "build", "--package-path", "consumer", "--disable-dependency-cache"]
        try box.start(build, with: ["HOME": Variables.process["HOME"]]).finish(within: 1800).succeed()
        // Its users have installed libsodium alone.
        let linked = try box.text("consumer/.build/debug/consumer.product/Objects.LinkFileList")
        #expect(linked.contains("/VaultKit.build/") && !linked.contains("/VaultProject.build/"))
        #expect(try !box.list("consumer/.build/debug/Modules").contains("VaultProject.swiftmodule"))

        try box.put("app/token", #"{"value": "from the command line"}"#)
        try box.vault("import", Project.fixture("import/legacy-array.json")).succeed()
        let run = try box.run([box.path("consumer/.build/debug/consumer")]).succeed()
        #expect(run.lines == ["from the command line", "media backups media"] && run.errors.isEmpty)
        #expect(try box.get("app/reply") == #"{"value":"from the program"}"#)
        #expect(try box.vault("get", "app/bytes").output == [0, 255, 10])
    }
}
