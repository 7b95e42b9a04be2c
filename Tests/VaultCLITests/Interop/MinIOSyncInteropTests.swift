import Foundation
import TestSupport
import Testing

@Suite(.enabled(if: Project.runsInterop), .serialized)
struct MinIOSyncInteropTests {
    @Test func eightMachinesLoseNothingAndSettle() throws {
        let (minio, owner) = try (MinIO(), Sandbox.withVault())
        // Each upload then leaves a version, even one of the same bytes.
        let versioning = "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>"
        try minio.request("PUT", "/media?versioning=", ["--data", versioning]).succeed()
        try owner.useRemote(at: minio.endpoint)
        let keys = try (0..<8).map { try owner.addSyncMember("m\($0)", role: "writer") }
        try owner.sync()
        let machines = try keys.map { try Sandbox.cloned(from: minio.endpoint, key: $0) }

        let runs = try machines.enumerated().map { index, box in
            let script = "for n in 1 2 3 4 5; do echo \(index)-$n | vault add m/\(index)-$n; vault sync; done"
            return try box.start(["sh", "-ec", script])
        }
        for outcome in try runs.map({ try $0.finish() }) { try outcome.succeed() }

        // Every edit was acknowledged by a sync, so the store alone must have them all.
        try owner.sync()
        let expected = (0..<8).flatMap { index in (1...5).map { "\(index)-\($0)" } }
        #expect(try expected.map { try owner.get("m/" + $0) } == expected)

        let versions = try minio.request("GET", "/media?versions=").succeed().text
        #expect(versions.contains("<Version>"))
        let stored = try minio.request("GET", "/media/" + Sandbox.remoteKey).succeed().output
        for box in machines + machines {
            try box.sync()
            #expect(try box.vaultIs(stored))
        }
        let isUnchanged = try minio.request("GET", "/media?versions=").succeed().text == versions
        #expect(isUnchanged)
    }

    @Test func tlsIsVerified() throws {
        let (minio, box) = try (MinIO(isSecure: true), Sandbox.withVault())
        try box.useRemote(at: minio.endpoint)
        let refused = try box.vault("sync")
        #expect(refused.status == 9)
        #expect(refused.errors.contains("certificate cannot be verified"))
        box.variables["CURL_CA_BUNDLE"] = minio.certificate
        #expect(try [box.sync().errors, box.sync().errors] == ["Pushed.\n", "Up to date.\n"])
        #expect(try box.vaultIs(minio.request("GET", "/media/" + Sandbox.remoteKey).succeed().output))
    }

    @Test func rcloneServeIsRefusedForIgnoringConditions() throws {
        let box = try Sandbox.withVault()
        let address = "127.0.0.1:\(try LoopbackServer.withClosedPort { $0 })"
        try box.write("data/media/other", "x")
        let key = StandInStore.keyId + "," + StandInStore.secret
        let server = try box.start(["rclone", "serve", "s3", "--addr", address, "--auth-key", key, "data"])
        defer {
            server.send(signal: SIGKILL)
            _ = try? server.finish()
        }
        try box.useRemote(at: "http://" + address)
        try box.waitUntil("rclone serves") { try box.vault("r2", "check").status == 0 }
        let outcome = try box.vault("sync")
        #expect(outcome.status == 9)
        #expect(outcome.errors.contains("conditional writes"))
        #expect(try box.shell("find data -type f").lines == ["data/media/other"])
    }
}
