import Foundation
import TestSupport
import VaultSystem

/// A real S3 server on loopback, with the stand-in's keys and an empty bucket. It stops on release.
final class MinIO: Sendable {
    let endpoint: String
    private let box: Sandbox
    private let server: Running

    init() throws {
        let port = try LoopbackServer.withClosedPort { $0 }
        (endpoint, box) = ("http://127.0.0.1:\(port)", try Sandbox())
        let settings = [
            "MINIO_ROOT_USER": StandInStore.keyId, "MINIO_ROOT_PASSWORD": StandInStore.secret, "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off", "MINIO_SITE_REGION": "auto",
        ]
        server = try box.start(
            ["minio", "server", "--quiet", "--address", "127.0.0.1:\(port)", "data"], with: settings)
        try box.waitUntil("MinIO makes a bucket") { try request("PUT", "/" + StandInStore.bucket).status == 0 }
    }

    deinit {
        server.send(signal: SIGKILL)
        _ = try? server.finish()
    }

    /// A request that curl signs, so that it does not depend on the code under test.
    func request(_ method: String, _ path: String, _ more: [String] = []) throws -> Outcome {
        let signing = ["--aws-sigv4", "aws:amz:auto:s3", "--user", StandInStore.keyId + ":" + StandInStore.secret]
        let payload = ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        return try box.run(["curl", "-fsS", "--request", method, endpoint + path] + signing + payload + more)
    }
}
