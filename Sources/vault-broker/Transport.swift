import CCurl
import Synchronization
import VaultBroker
import VaultSystem

/// libcurl, set up as the `curl` program would be by this machine's variables for proxies and certificates.
final class Transport: Sendable {
    /// Used by one thread at a time. It keeps its connections open between requests.
    final class Handle: @unchecked Sendable {
        let raw: UnsafeMutableRawPointer? = curl_easy_init()

        deinit { curl_easy_cleanup(raw) }
    }

    private static let idleLimit = 64

    private let idle = Mutex<[Handle]>([])
    private let certificateFile: String?
    private let certificateFolder: String?
    private let proxy: String
    /// Starting TLS's library takes milliseconds, which a command that sends nothing need not wait for.
    private static let isStarted: Bool = curl_global_init(Int(CURL_GLOBAL_DEFAULT)) == CURLE_OK

    init(variables: Variables) {
        certificateFile = variables["CURL_CA_BUNDLE"] ?? variables["SSL_CERT_FILE"]
        certificateFolder = variables["SSL_CERT_DIR"]
        proxy = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"].lazy.compactMap { variables[$0] }.first ?? ""
    }

    /// A handle for `origin`. libcurl's own defaults check TLS and follow no redirect.
    func handle(for origin: String, isLoopback: Bool, reusing: Bool) throws(Refusal) -> Handle {
        guard Self.isStarted else { throw Refusal(502, "libcurl could not start") }
        let handle = (reusing ? idle.withLock { $0.popLast() } : nil) ?? Handle()
        guard handle.raw != nil else { throw Refusal(502, "libcurl is out of memory") }
        set_text(handle.raw, CURLOPT_URL, origin + "/")
        set_number(handle.raw, CURLOPT_NOSIGNAL, 1)
        set_number(handle.raw, CURLOPT_CONNECTTIMEOUT, 30)
        set_number(handle.raw, CURLOPT_TCP_KEEPALIVE, 1)
        set_text(handle.raw, CURLOPT_PROXY, isLoopback ? "" : proxy)
        set_number(handle.raw, CURLOPT_HTTPPROXYTUNNEL, 1)
        set_number(handle.raw, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
        if let certificateFile { set_text(handle.raw, CURLOPT_CAINFO, certificateFile) }
        if let certificateFolder { set_text(handle.raw, CURLOPT_CAPATH, certificateFolder) }
        return handle
    }

    func giveBack(_ handle: Handle) {
        curl_easy_reset(handle.raw)
        idle.withLock { if $0.count < Self.idleLimit { $0.append(handle) } }
    }

    /// By the code alone: libcurl's fuller messages may quote a proxy's login.
    static func refusal(_ code: CURLcode, from host: String) -> Refusal {
        Refusal(502, "the request to \(host) failed: \(String(cString: curl_easy_strerror(code)))")
    }
}
