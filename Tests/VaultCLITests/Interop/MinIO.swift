import Foundation
import TestSupport
import VaultSystem

/// A real S3 server on loopback, with the stand-in's keys and an empty bucket. It stops on release.
final class MinIO: Sendable {
    let endpoint: String
    private let box: Sandbox
    private let server: Running

    /// Where a secure server's self-signed certificate is.
    var certificate: String { box.path("certs/public.crt") }

    init(isSecure: Bool = false) throws {
        let port = try LoopbackServer.withClosedPort { $0 }
        (endpoint, box) = ("\(isSecure ? "https" : "http")://127.0.0.1:\(port)", try Sandbox())
        if isSecure {
            let script = """
                mkdir certs; cd certs
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=minio \
                -addext subjectAltName=IP:127.0.0.1 -keyout private.key -out public.crt
                """
            try box.shell(script).succeed()
            box.variables["CURL_CA_BUNDLE"] = box.path("certs/public.crt")
        }
        let settings = [
            "MINIO_ROOT_USER": StandInStore.keyId, "MINIO_ROOT_PASSWORD": StandInStore.secret, "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off", "MINIO_SITE_REGION": "auto",
        ]
        server = try box.start(
            ["minio", "server", "--quiet", "--certs-dir", "certs", "--address", "127.0.0.1:\(port)", "data"],
            with: settings)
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
