import VaultSystem
import VaultText

/// HTTP through the `curl` program. Linking libcurl would slow the start of every command.
package struct Curl: HTTPTransport {
    private static let bodyDescriptor: Int32 = 3

    /// What curl needs to start, to find a host or a proxy, and to verify a certificate. Any other may be a secret.
    private static var neededVariables: [String] {
        let proxies = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]
        return proxies + proxies.map { $0.uppercased() } + [
            "PATH", "HOME", "LD_LIBRARY_PATH", "LOCALDOMAIN", "RES_OPTIONS", "CURL_CA_BUNDLE", "CURL_SSL_BACKEND",
            "SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "OPENSSL_CONF", "OPENSSL_MODULES",
        ]
    }

    private let variables: Variables

    /// `variables` give `PATH`, and curl's own settings for proxies and certificates.
    package init(variables: Variables) { self.variables = Self.settings(in: variables) }

    /// Only those variables that curl or libcurl needs.
    package static func settings(in variables: Variables) -> Variables {
        Variables(items: neededVariables.compactMap { name in variables[name].map { Bytes("\(name)=\($0)".utf8) } })
    }

    package func send(_ request: HTTPRequest) throws(RemoteError) -> HTTPResponse {
        guard variables.find(program: "curl") != nil else { throw .noCurl }
        let result: ChildProcess.Result
        do {
            // Arguments are visible to other users, so the request goes on standard input. `-q` skips .curlrc.
            result = try ChildProcess.run(
                ["curl", "-q", "--config", "-"], variables: variables, input: Self.configuration(for: request),
                files: [Self.bodyDescriptor: File.secretInput(request.body)],
                outputLimit: request.replyLimit + HTTPResponse.headLimit)
        } catch {
            throw error.isOverLimit ? .replyTooLarge : .system(error)
        }
        let host = request.endpoint.authority
        // A proxy that refuses a tunnel has no exit status of its own.
        if let status = Int(String(decoding: result.errors, as: UTF8.self)), status >= 300 {
            throw .unreachable(host: host, status == 407 ? .proxyLogin : .proxy)
        }
        switch result.ending {
        case .exited(0): break
        case .exited(1), .exited(8): throw .notS3
        case .exited(63): throw .replyTooLarge
        case .exited(let status): throw .unreachable(host: host, Self.fault(status))
        case .killed(let signal): throw .unreachable(host: host, .curl(status: 128 + signal))
        }
        guard let response = HTTPResponse(parsing: result.output) else { throw .notS3 }
        guard response.status != 407 else { throw .unreachable(host: host, .proxyLogin) }
        guard response.body.count <= request.replyLimit else { throw .replyTooLarge }
        return response
    }

    private static func configuration(for request: HTTPRequest) -> Bytes {
        var flags = ["silent", "include", "suppress-connect-headers", "globoff", "path-as-is"]
        var options: [HTTPField] = [
            ("url", request.url), ("proto", "=https,http"), ("user-agent", "vault"),
            ("connect-timeout", "10"), ("max-time", String(request.timeoutSeconds)),
            ("speed-limit", "1"), ("speed-time", "30"), ("max-filesize", String(request.replyLimit)),
            ("write-out", "%{stderr}%{http_connect}"),
            // R2 does not answer `Expect: 100-continue`.
            ("header", "Expect:"),
        ]
        if request.endpoint.isLoopback { options.append(("noproxy", "*")) }
        options += request.headers.map { ("header", "\($0.name): \($0.value)") }
        switch request.method {
        case .get: break
        case .head: flags.append("head")
        case .put, .post:
            options += [("upload-file", "/dev/fd/\(bodyDescriptor)"), ("request", request.method.rawValue)]
            // curl would send a pipe's content in chunks, which S3 refuses.
            options += [("header", "Content-Length: \(request.body.count)"), ("header", "Transfer-Encoding:")]
        case .delete: options.append(("request", "DELETE"))
        }
        let lines = flags + options.map { "\($0.name) = \(quoted($0.value))" }
        return Bytes((lines.joined(separator: "\n") + "\n").utf8)
    }

    /// A control character could start another option or header, so none gets through.
    private static func quoted(_ text: String) -> String {
        var bytes = Bytes()
        for byte in text.utf8 where byte >= 0x20 {
            if byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") { bytes.append(UInt8(ascii: "\\")) }
            bytes.append(byte)
        }
        return "\"" + String(decoding: bytes, as: UTF8.self) + "\""
    }

    /// By exit status alone: curl's own messages may quote a proxy's URL.
    private static func fault(_ status: Int32) -> NetworkFault {
        switch status {
        case 5, 97: .proxy
        case 6: .unknownHost
        case 7: .noConnection
        case 28: .timedOut
        case 16, 18, 52, 55, 56, 92: .interrupted
        case 35: .handshake
        case 51, 60, 77: .certificate
        default: .curl(status: status)
        }
    }
}
