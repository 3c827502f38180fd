# The full image has the compiler that the Opus codec needs.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
# Without this, onnxruntime-node downloads CUDA libraries that dialbench does not use.
ENV ONNXRUNTIME_NODE_INSTALL=skip
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production DIALBENCH_CACHE_DIR=/cache
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY scenarios scenarios
COPY scripts scripts
COPY docs/example-prices.yaml docs/
RUN install -d -o node -g node /cache /data
USER node
EXPOSE 8080
ENTRYPOINT ["node", "/app/dist/src/cli/main.js"]
CMD ["serve", "--http-host", "0.0.0.0", "--data", "/data"]
