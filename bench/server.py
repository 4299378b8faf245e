"""The plain service that the baseline and the peer run behind."""

from collections.abc import Callable
from typing import Any


def serve(score: Callable[[str, str], float], port: int) -> None:
    import uvicorn
    from fastapi import FastAPI

    app = FastAPI()
    app.get("/health")(lambda: {})

    @app.post("/v1/judge")
    def judge(body: dict[str, Any]) -> dict[str, float]:
        return {"probability": score(body["card"], body["word"])}

    uvicorn.run(app, port=port, log_level="warning", timeout_keep_alive=120)
