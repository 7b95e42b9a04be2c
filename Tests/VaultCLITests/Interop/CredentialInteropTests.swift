import TestSupport
import Testing

/// The real clients say which credentials they found. Neither command makes a request.
@Suite(.enabled(if: Project.runsInterop)) struct CredentialInteropTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.addMediaSet()
        try box.vault("set", "r2/media", "--endpoint", "http://127.0.0.1:9").succeed()
    }

    @Test func awsTakesTheHelperAsItsCredentialProcess() throws {
        try box.write(box.home + "/.aws/config", "[default]\ncredential_process = vault helper aws r2/media --ttl 2h\n")
        let answer = try box.run(["aws", "configure", "export-credentials"]).json(AWSAnswer.self)
        #expect(answer.keyId == ScriptSamples.keyId && answer.secret != ScriptSamples.secret)
        #expect(answer.token != nil && answer.expiration != nil)
    }

    @Test func awsTakesTheVariablesOverAStaleProfile() throws {
        let command = ["vault", "run", "r2/media", "--", "aws", "configure", "export-credentials"]
        let answer = try box.run(command, with: ["AWS_PROFILE": "gone", "AWS_SESSION_TOKEN": "old"]).json(
            AWSAnswer.self)
        #expect(answer == AWSAnswer(version: 1, keyId: ScriptSamples.keyId, secret: ScriptSamples.secret))
    }

    @Test func rcloneFindsItsRemote() throws {
        #expect(try box.vault("run", "r2/media", "--", "rclone", "listremotes").lines == ["r2:"])
    }
}
